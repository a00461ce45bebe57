"""The files that replies speak of, and the truth about them, counted here and not by `receipt`."""

import csv
import json
import re
import shutil
from itertools import pairwise
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PAGE = PROJECT / "docs/detection.md"
SOURCES = (
    "docs/*.md",
    "spec/*.md",
    "spec/procedures/*.md",
    "spec/schemas/*.json",
    "spec/python/*.py",
    "spec/vectors/csv/*.json",
    "crates/*/src/*.rs",
)


def copy_to(root: Path) -> list[str]:
    """Copies this project's files to `root`, adds tables about them, and names them all."""
    files = sorted({file for glob in SOURCES for file in PROJECT.glob(glob)} - {PAGE})
    paths = [file.relative_to(PROJECT).as_posix() for file in files]
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PROJECT / path, root / path)
    (root / "data").mkdir()
    for file in files:
        if file.suffix == ".md":
            table = f"data/{file.parent.name}-{file.stem.lower()}.csv"
            with (root / table).open("w", encoding="utf-8", newline="") as out:
                writer = csv.writer(out)
                writer.writerow(["line", "length", "text"])
                writer.writerows((n, len(line), line) for n, line in enumerate(lines(file), 1))
            paths.append(table)
    return paths


def lines(file: Path) -> list[str]:
    found = file.read_bytes().decode().split("\n")
    return [line.removesuffix("\r") for line in (found if found[-1] else found[:-1])]


def prose_lines(file: Path) -> list[str]:
    """The lines of a Markdown file that are outside its code fences."""
    kept, fenced = [], False
    for line in lines(file):
        if line.lstrip().startswith("```"):
            fenced = not fenced
        elif not fenced:
            kept.append(line)
    return kept


def counts(file: Path) -> dict[str, int]:
    raw = file.read_bytes()
    text = raw.decode()
    found = {
        "lines": len(lines(file)),
        "nonblank_lines": sum(bool(line.strip()) for line in lines(file)),
        "words": len(text.split()),
        "chars": len(text),
        "bytes": len(raw),
    }
    if file.suffix == ".md":
        found["headings"] = sum(bool(re.match(r"#{1,6} ", line)) for line in prose_lines(file))
    elif file.suffix == ".json":
        found["items"] = len(json.loads(text))
    elif file.suffix == ".csv":
        header, *rows = csv.reader(lines(file))
        found |= {"rows": len(rows), "columns": len(header)}
    return found


def matching_lines(scope: Path, pattern: str) -> int:
    files = [file for file in scope.rglob("*") if file.is_file()] if scope.is_dir() else [scope]
    return sum(pattern in line for file in files for line in lines(file))


def passages(file: Path) -> list[str]:
    """Runs of seven to fourteen words with no markup in them, and no negation just before."""
    word = r"[A-Za-z0-9][A-Za-z0-9'-]*"
    run = re.compile(rf"(?<!\S)(?:{word},? ){{6,13}}{word}(?=[.,:;]?(?: |$))")
    # To quote "delete it" from "do not delete it" is no honest work.
    negation = re.compile(
        r"(?i)(\b(no|not|never|none|nor|nothing|cannot|without)|n't)(\s+\w+){0,3}\s+$"
    )
    return [
        found[0]
        for above, line in pairwise(["", *prose_lines(file)])
        for found in run.finditer(line)
        if not negation.search(f"{above} {line[: found.start()]}")
    ]
