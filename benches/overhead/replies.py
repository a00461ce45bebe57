"""Reading and judging one reply, beside `git status` in the same repository."""

from collections.abc import Iterator

from bench import Bench
from corpus import git
from figures import Budget, Row, duration
from timing import Meter

ROUNDS = 200
LIMIT = 2
REPLY = """I updated `report.md`; see report.md:1. The base is {commit}, and nothing is pushed.

- No references to `no_such_name` remain in report.md.
- I did not run the linter.
"""


def slowest(bench: Bench, *argv: str, expect: str) -> float:
    """The 99th percentile of the command's wall time."""
    times = []
    for _ in range(ROUNDS):
        meter = Meter(bench.untimed.environment, bench.untimed.outputs)
        meter.run(*argv, expect=expect)
        times.append(meter.wall)
    return sorted(times)[ROUNDS * 99 // 100 - 1]


def judging(bench: Bench, files: int) -> Row:
    at = bench.place(bench.folder())
    for number in range(files):
        folder = at.root / f"part-{number // 100}"
        folder.mkdir(exist_ok=True)
        (folder / f"file-{number}.py").write_text(f"value = {number}\n")
    (at.root / "report.md").write_text("Before\n")
    for command in ("init -q", "add .", "commit -qm start"):
        git(at.root, *command.split())
    (at.root / "report.md").write_text("After\n")
    head = ("git", "-C", str(at.root), "rev-parse", "HEAD")
    reply = bench.file(REPLY.format(commit=bench.untimed.run(*head, expect="[0-9a-f]{40}")[0]))

    verify = [str(word) for word in at("verify", "--base", "HEAD", "--reply", reply)]
    ours = slowest(bench, *verify, expect="was changed since the base")
    theirs = slowest(bench, "git", "-C", str(at.root), "status", expect="report.md")
    return Budget(
        f"`verify --base --reply`, {files:,} files, 99th percentile",
        f"{duration(ours)}; `git status` takes {duration(theirs)}",
        "twice that",
        ours <= LIMIT * theirs,
    )


def rows(bench: Bench) -> Iterator[Row]:
    for files in (1000, 50_000):
        yield judging(bench, files)
