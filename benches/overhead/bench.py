"""What every benchmark starts from: the binaries, the corpus, and fresh homes and projects."""

import json
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from corpus import ENGLISH, GIT_ENVIRONMENT, Corpus, git, prose, source_file
from figures import Cost
from timing import Job, Meter, Word, side_by_side

RECEIPT_ID = r"r-[0-9a-f]{20}"
CONTRACT_ID = r"c-[0-9a-f]{20}"

REPORT = prose(ENGLISH, 30_000)
REPORT_LINES = REPORT.count("\n")

OUTPUT = "result.md"
TASK = ("--task", "Write up the result.", "--output", OUTPUT)
REPLY = f"I wrote {OUTPUT} ({REPORT_LINES} lines)."


def linked_copy(source: Path, copy: Path) -> None:
    """Hard links make a true copy of a home, but for its projects' lists, which are appended to."""

    def duplicate(file: str, to: str) -> None:
        if Path(file).parent.name == "projects":
            shutil.copy(file, to)
        else:
            os.link(file, to)

    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(source, copy, copy_function=duplicate)


@dataclass(frozen=True)
class Place:
    """A root, and the home that goes with it."""

    binary: Path
    root: Path
    home: Path

    def __call__(self, *arguments: Word) -> tuple[Word, ...]:
        """The command line of a verb. It enters the root, where paths are typed from."""
        os.chdir(self.root)
        return self.binary, "--root", self.root, "--home", self.home, *arguments

    def do_the_work(self, edits: int = 0) -> None:
        (self.root / OUTPUT).write_text(REPORT)
        for number in range(edits):
            with (self.root / source_file(number * 97)).open("a") as file:
                file.write("An edit.\n")


@dataclass(frozen=True)
class Bench:
    binary: Path
    static_binary: Path
    countercheck: Path
    corpus: Corpus
    disk: Path
    tmpfs: Path

    @property
    def untimed(self) -> Meter:
        kept = {"PATH": f"{self.binary.parent}:{os.environ['PATH']}", "HOME": str(self.disk)}
        return Meter({**kept, "LC_ALL": "C.UTF-8", **GIT_ENVIRONMENT}, self.tmpfs)

    def time(self, rounds: int, *jobs: Job) -> list[Cost]:
        return side_by_side(self.untimed, rounds, *jobs)

    def folder(self, on_tmpfs: bool = False) -> Path:
        return Path(tempfile.mkdtemp(dir=self.tmpfs if on_tmpfs else self.disk))

    def file(self, text: str) -> Path:
        path = self.folder() / "input"
        path.write_text(text)
        return path

    def place(self, root: Path, on_tmpfs: bool = False) -> Place:
        return Place(self.binary, root, self.folder(on_tmpfs))

    def project(self, on_tmpfs: bool = False) -> Place:
        """A repository that holds one 30 KB `report.md`."""
        root = self.folder()
        (root / "report.md").write_text(REPORT)
        for command in ("init -q", "add .", "commit -qm start"):
            git(root, *command.split())
        return self.place(root, on_tmpfs)

    def dispatch(self, at: Place, *more: str) -> str:
        (at.root / OUTPUT).unlink(missing_ok=True)
        return self.untimed.run(*at("dispatch", *TASK, *more), expect=CONTRACT_ID)[0]

    def afresh(self, at: Place, job: Job) -> Job:
        """`job`, each time on the home as it is now, so that no run finds another's record."""
        saved = self.folder() / "home"
        linked_copy(at.home, saved)

        def restored(meter: Meter) -> None:
            linked_copy(saved, at.home)
            os.sync()
            job(meter)

        return restored

    def stop(self, at: Place, contract: str) -> Job:
        """Claude Code's stop hook, for an agent whose work meets its contract."""
        prompt = {"type": "user", "message": {"content": f"Contract: {contract}"}}
        event = {
            "hook_event_name": "Stop",
            "session_id": "bench",
            "cwd": str(at.root),
            "transcript_path": str(self.file(json.dumps(prompt) + "\n")),
            "last_assistant_message": REPLY,
        }
        return self.hook(at, "claude", event)

    def hook(self, at: Place, host: str, event: dict[str, str]) -> Job:
        payload = self.file(json.dumps(event))

        def job(meter: Meter) -> None:
            meter.run(*at("hook", host), stdin=payload, expect=r"\A(\{\})?\s*\Z")
            # A hook is as silent when it finds no contract, so look for its record.
            self.untimed.run(*at("log"), expect=r"a-[0-9a-f]{20}.*accepted")

        return job
