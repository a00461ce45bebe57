"""What is kept in the work folder: the mutants of the last build, and what became of each."""

import json
import os
import re
from dataclasses import asdict, dataclass
from enum import StrEnum
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
WORK = Path(os.environ.get("MUTANTS_WORK", PROJECT / "target/mutants")).resolve()
TREE = WORK / "tree"
READER = "crates/verify/src/reply/"


class Form(StrEnum):
    COMPARED = "compared"  # Its value can be compared with the original's.
    REACHED = "reached"  # It can only be seen to be reached.
    UNSWITCHED = "unswitched"  # No switch can stand there, as in a constant.
    UNVIABLE = "unviable"


@dataclass
class Mutant:
    number: int
    key: str  # Stays the same for as long as its function does.
    file: str
    name: str
    source: str
    form: Form

    @property
    def is_switched(self) -> bool:
        return self.form in (Form.COMPARED, Form.REACHED)


def load(name: str, default: Any) -> Any:
    return json.loads((WORK / name).read_text()) if (WORK / name).exists() else default


def save(name: str, value: object) -> None:
    draft = WORK / f"{name}.{os.getpid()}"
    draft.write_text(json.dumps(value, default=asdict))
    draft.replace(WORK / name)


def rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text().split("\n") if line.strip()]


class Build:
    """A result holds for the tree that it came from. An older catch says what to try first."""

    def __init__(self, glob: str, named: str) -> None:
        built = load("build.json", None)
        if built is None:
            raise SystemExit(f"error: nothing is built in {WORK}\nhint: run `replies` first")
        self.stamp: str = built["stamp"]
        self.programs: dict[str, str] = built["programs"]
        mutants = (Mutant(**mutant) for mutant in built["mutants"])
        self.mutants = [m for m in mutants if fnmatch(m.file, glob) or m.file.endswith(f"/{glob}")]
        self.mutants = [mutant for mutant in self.mutants if re.search(named, mutant.name)]
        if not self.mutants:
            raise SystemExit(f"error: no mutant matches --file '{glob}' and --re '{named}'")
        self.log = WORK / "results.jsonl"
        results = rows(self.log) if self.log.exists() else []
        self.once_caught_by = {row["key"]: row["by"] for row in results if row["caught"]}
        self.results = {row["key"]: row for row in results if row["stamp"] == self.stamp}

    def note(self, mutant: Mutant, caught: bool, by: str) -> None:
        row = {"key": mutant.key, "stamp": self.stamp, "caught": caught, "by": by}
        self.results[mutant.key] = row
        with self.log.open("a") as log:
            log.write(json.dumps(row) + "\n")

    def outcome(self, mutant: Mutant) -> str:
        if not mutant.is_switched:
            return mutant.form
        if mutant.key not in self.results:
            return "not run"
        return "caught" if self.results[mutant.key]["caught"] else "survived"

    def having(self, *outcomes: str) -> list[Mutant]:
        return [mutant for mutant in self.mutants if self.outcome(mutant) in outcomes]
