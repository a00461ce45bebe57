"""A temporary root and home, and the worker's side of the binary in them."""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import corpus

SUITE = """\
import unittest
from pathlib import Path


class Document(unittest.TestCase):
    text = Path(__file__).with_name("document.md").read_text(encoding="utf-8")
"""


class World:
    def __init__(self, binary: Path, folder: Path, site: str) -> None:
        self.binary, self.site = binary, site
        self.root, self.home = folder / "root", folder / "home"
        self.paths = corpus.copy_to(self.root)
        self.documents = [
            p for p in self.paths if p.endswith(".md") and corpus.passages(self.root / p)
        ]
        # A run of tests is bound to all that git does not ignore, and scenarios go on adding files.
        self.write(".gitignore", "/out/\n/suites/*\n")
        self._environment = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
            "PYTHONDONTWRITEBYTECODE": "1",
            "RECEIPT_HOME": str(self.home),
            "RECEIPT_ROOT": str(self.root),
        }
        self._issued: dict[tuple[str, ...], str] = {}
        self.before_dispatch = {path: self.issue("measure", path) for path in self.documents}
        self.contract, self.other_contract = (
            self.issue("dispatch", "--task", "Write it.", "--output", f"out/{name}.md")
            for name in ("ours", "theirs")
        )
        self._issued.clear()

    def call(self, *args: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.binary, *args],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.root,
            env=self._environment,
            check=False,
        )

    def issue(self, *args: str) -> str:
        """The id of the record that this command issues. A command is run only once."""
        if args not in self._issued:
            done = self.call("--json", *args)
            answer = json.loads(done.stdout)
            if "id" not in answer:
                raise RuntimeError(f"receipt {' '.join(args)} issued nothing: {done.stdout}")
            self._issued[args] = answer["id"]
        return self._issued[args]

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def document(self, rng: Random) -> str:
        return (self.root / rng.choice(self.documents)).read_text(encoding="utf-8")

    def test(self, name: str, bodies: list[str]) -> str:
        """Runs a suite about a document, with one test for each body, and gives the receipt."""
        folder = f"suites/{name}"
        if not (self.root / folder).exists():
            tests = "".join(
                f"\n    def test_{n}(self):\n        {body}\n" for n, body in enumerate(bodies)
            )
            self.write(f"{folder}/test_document.py", SUITE + tests)
            self.write(f"{folder}/document.md", self.document(Random(name)))
        return self.issue(
            "run", "--input", folder, "--", "python3", "-m", "unittest", "discover", "-s", folder
        )
