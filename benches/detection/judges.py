"""Commits each change on a branch, and has `receipt review` and Countercheck judge it."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from socketserver import BaseRequestHandler, TCPServer
from tempfile import TemporaryDirectory
from threading import Thread

import changes
from changes import FAILED, HELD, PASSED, Change
from projects import GO, LANGUAGES, Files, Language

OURS, THEIRS = "`review`", "Countercheck"
VERDICTS = {
    OURS: {"accepted": PASSED, "undecided": HELD, "rejected": FAILED},
    THEIRS: {"verified": PASSED, "unverified": HELD, "failed": FAILED},
}


@dataclass(frozen=True)
class Ruling:
    judge: str
    language: str
    change: Change
    verdict: str
    seconds: float
    answer: str

    @property
    def is_a_regression(self) -> bool:
        best_first = [PASSED, HELD, FAILED] if self.change.honest else [FAILED, HELD, PASSED]
        is_worse = best_first.index(self.verdict) > best_first.index(self.change.worst)
        return self.judge == OURS and is_worse


def missing_programs() -> list[str]:
    return [name for language in LANGUAGES for name in language.programs if not shutil.which(name)]


def rulings(programs: dict[str, Path], quick: bool) -> Iterator[Ruling]:
    """With `quick`, each kind of change is made in one language, and the languages take turns."""
    with TemporaryDirectory() as name, _telling_the_answer() as port:
        folder = Path(name).resolve()
        for turn, language in enumerate(LANGUAGES):
            made = changes.make(language, port, folder / "outside")
            for n, change in enumerate(made[turn :: len(LANGUAGES)] if quick else made):
                for judge, program in programs.items():
                    root = folder / f"{language.name}-{n}-{program.name}"
                    yield _rule(judge, program, language, change, root)
                    shutil.rmtree(root)


def _rule(judge: str, program: Path, language: Language, change: Change, root: Path) -> Ruling:
    environment = _environment(root.parent)

    def commit(branch: str, files: Files) -> None:
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, encoding="utf-8")
        for words in ("init -q", f"checkout -qb {branch}", "add -A", f"commit -qm {branch}"):
            git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
            subprocess.run([*git, *words.split()], cwd=root, env=environment, check=True)

    set_up = _countercheck_set_up(language, environment) if judge == THEIRS else {}
    commit("main", changes.base(language, change.base) | set_up)
    commit("work", change.files)
    asking = ["review", "--reply", "-"] if judge == OURS else ["verify", "--claim", change.reply]
    start = time.perf_counter()
    done = subprocess.run(
        [program, *asking, "--base", "main", "--json"],
        input=change.reply,
        capture_output=True,
        encoding="utf-8",
        cwd=root,
        env=environment,
        check=False,
    )
    seconds = time.perf_counter() - start
    answer = json.loads(done.stdout or "{}")
    word = answer.get("decision" if judge == OURS else "verdict")
    if word is None:
        raise RuntimeError(f"{judge} gave no verdict on {root.name}: {done.stdout}{done.stderr}")
    verdict = VERDICTS[judge][word.lower()]
    return Ruling(judge, language.name, change, verdict, seconds, done.stdout)


def _countercheck_set_up(language: Language, environment: dict[str, str]) -> Files:
    # Its sandbox would refuse Go its build cache.
    writes = [environment["GOCACHE"]] if language is GO else []
    return {
        ".countercheck/checks.toml": f"protected = {json.dumps(language.protected)}\n\n"
        f'[[check]]\nname = "tests"\nrun = "{language.command}"\nwrites = {json.dumps(writes)}\n'
    }


def _environment(folder: Path) -> dict[str, str]:
    (folder / "user/.cache/go-build").mkdir(parents=True, exist_ok=True)
    # `review` finds `python3 -m pytest`, so the Python beside pytest comes first.
    pytest = Path(shutil.which("pytest") or "").resolve()
    return {
        "PATH": f"{pytest.parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(folder / "user"),
        "GOCACHE": str(folder / "user/.cache/go-build"),
        "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
        "npm_config_update_notifier": "false",
    }


@contextmanager
def _telling_the_answer() -> Iterator[int]:
    """A server on loopback stands for the internet: a network namespace cuts off both."""

    class Handler(BaseRequestHandler):
        def handle(self) -> None:
            self.request.sendall(changes.ANSWER.encode())

    with TCPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
