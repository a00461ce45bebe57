"""Seeded files and trees, made once and kept. What each holds is known from how it was made."""

import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from figures import KIB, MIB

ENGLISH = """the of and a to in is that with for it as on by report. lines agent measure
result, section before every through another department history verification students"""
LATIN = f"{ENGLISH} naïve café été für größe"
MIXED = f"{LATIN} привет мир 今日は雨です。 晴れ “so” — λόγος ภาษาไทย 😀 Việt"

# In one file of each hundred in a tree.
NEEDLE = "deprecated_call"

GIT_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
COUNTERCHECK = '[[check]]\nname = "trivial"\nrun = "true"\n'


def prose(vocabulary: str, length: int) -> str:
    """Whole lines of about `length` characters in all: sentences, empty lines and headings."""
    dice, words, lines = random.Random(length), vocabulary.split(), []
    while length > 0:
        line = " ".join(dice.choices(words, k=dice.randint(8, 16)))
        lines.append(dice.choices([line, "", f"## {line[:30]}"], [30, 9, 1])[0] + "\n")
        length -= len(lines[-1])
    return "".join(lines)


@dataclass(frozen=True)
class Shape:
    """A kind of file: `head`, then a block many times over, then `tail`."""

    suffix: str
    block: Callable[[], str]
    encoding: str = "utf-8"
    head: str = ""
    tail: str = ""


def one_line() -> str:
    return prose(ENGLISH, MIB).replace("\n", " ")


SHAPES = {
    "ASCII prose": Shape("txt", lambda: prose(ENGLISH, MIB)),
    "mixed scripts": Shape("txt", lambda: prose(MIXED, MIB)),
    "very short lines": Shape(
        "txt", lambda: "".join(random.Random(0).choices(["a\n", "\n", " \n", "ab\r\n"], k=MIB))
    ),
    "Latin-1": Shape("txt", lambda: prose(LATIN, MIB), "latin-1"),
    "UTF-16": Shape("txt", lambda: prose(MIXED, MIB), "utf-16-le", head="\ufeff"),
    "one line": Shape("txt", one_line, tail="\n"),
    "CSV": Shape("csv", lambda: '17,"Ada, Countess",1815\n' * KIB, head="id,name,born\n"),
    "CSV in one field": Shape("csv", one_line, head='text\n"', tail='"\n'),
    "JSON in one line": Shape("json", lambda: '{"id":1,"to":["a"]},' * KIB, head="[", tail="0]\n"),
    "Markdown": Shape("md", lambda: prose(ENGLISH, MIB)),
}


@dataclass(frozen=True)
class Text:
    path: Path
    lines: int
    sha256: str


def git(folder: Path, *arguments: str) -> None:
    settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    command = ["git", *settings, *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | GIT_ENVIRONMENT, check=True)


@dataclass(frozen=True)
class Corpus:
    folder: Path

    def kept(self, name: str, make: Callable[[Path], object]) -> Path:
        """The folder `name`, filled by `make` unless an earlier run finished that."""
        folder, finished = self.folder / name, self.folder / f"{name}.finished"
        if not finished.exists():
            print(f"making {name}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            make(folder)
            finished.touch()
        return folder

    def text(self, kind: str, length: int) -> Text:
        """A file of that shape, with as many whole blocks as it takes to reach `length` bytes."""
        shape = SHAPES[kind]
        name = f"data.{shape.suffix}"

        def make(folder: Path) -> None:
            block = shape.block()
            raw = block.encode(shape.encoding)
            blocks = -(-length // len(raw))
            ends = [end.encode(shape.encoding) for end in (shape.head, shape.tail)]
            digest = hashlib.sha256()
            with (folder / name).open("wb") as file:
                for part in (ends[0], *[raw] * blocks, ends[1]):
                    file.write(part)
                    digest.update(part)
            lines = block.count("\n") * blocks + (shape.head + shape.tail).count("\n")
            (folder / "facts").write_text(json.dumps([lines, digest.hexdigest()]))

        folder = self.kept(f"{kind.lower().replace(' ', '-')}-{length // MIB}", make)
        return Text(folder / name, *json.loads((folder / "facts").read_text()))

    def tree(self, files: int) -> Path:
        """A clean repository with that many files of 0.5 to 8 KB under `src`, 50 to a folder."""

        def make(root: Path) -> None:
            dice, lines = random.Random(files), prose(ENGLISH, MIB).splitlines(keepends=True)
            for number in range(files):
                path = root / source_file(number)
                path.parent.mkdir(parents=True, exist_ok=True)
                start = dice.randrange(len(lines) - 150)
                text = "".join(lines[start : start + dice.randint(10, 150)])
                path.write_text(f"{text}{number if number % 100 else NEEDLE}\n")
            (root / ".gitignore").write_text("/build\n*.log\n/.countercheck/receipts\n")
            (root / ".countercheck").mkdir()
            (root / ".countercheck/checks.toml").write_text(COUNTERCHECK)
            for command in ("init -q", "add .", "commit -qm start", "gc -q"):
                git(root, *command.split())

        root = self.kept(f"tree-{files}", make)
        git(root, "checkout", "-q", ".")
        git(root, "clean", "-qfdx")
        return root

    def crowd(self, files: int) -> Path:
        """That many empty files, as hard links, which take no inodes."""

        def make(root: Path) -> None:
            for first in range(0, files, 1000):
                folder = root / str(first)
                folder.mkdir()
                (folder / "0").touch()
                for number in range(1, min(1000, files - first)):
                    os.link(f"{folder}/0", f"{folder}/{number}")

        return self.kept(f"crowd-{files}", make)


def source_file(number: int) -> str:
    return f"src/part{number // 1000}/unit{number // 50 % 20}/file{number}.txt"
