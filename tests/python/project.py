"""A temporary project and home, with one failing test on `main`."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from signed_receipt import Options, ReceiptError

PYTHON = shlex.quote(sys.executable)
CHECK = f"{PYTHON} -B -m unittest"
FIXED = "def total(prices):\n    return sum(prices)\n"
TESTS = """\
import unittest
from cart import total

class Cart(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(total([]), 0)

    def test_sum(self):
        self.assertEqual(total([1, 2]), 3)
"""
SKIPPED = TESTS.replace("    def test_sum", '    @unittest.skip("later")\n    def test_sum')


class Project(unittest.TestCase):
    def setUp(self) -> None:
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.outside = Path(folder.name).resolve()
        self.root = self.outside / "project"
        self.root.mkdir()
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.outside / "user")}
        self.here = self.at(self.root)
        self.write("cart.py", "def total(prices):\n    return 0\n")
        self.write("test_cart.py", TESTS)
        self.git("init", "-qb", "main")
        self.git("add", "-A")
        self.git("commit", "-qm", "Start")

    def at(self, root: Path) -> Options:
        return {"root": root, "home": self.outside / "home", "env": self.env}

    def write(self, path: str, text: str) -> None:
        (self.root / path).write_text(text, encoding="utf-8")

    def git(self, *words: str) -> None:
        named = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *named, *words], cwd=self.root, env=self.env, check=True)

    def enter(self, folder: Path) -> None:
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder)

    @contextmanager
    def raises(self, code: str) -> Iterator[None]:
        with self.assertRaises(ReceiptError) as raised:
            yield
        self.assertEqual(raised.exception.code, code, raised.exception)
        self.assertTrue(raised.exception.hint)
