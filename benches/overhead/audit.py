"""`audit` over a gigabyte of transcripts, beside hashing them.

The transcripts are made up, in the proportions of real Claude Code sessions: most bytes are files
that were read or edited, and about one command in four is a check.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from bench import Bench
from corpus import ENGLISH, prose
from figures import MIB, Budget, Comparison, Row, size
from peers import OPENSSL
from timing import Meter

BYTES, FILES, MEMORY_LIMIT = 10**9, 500, 200 * MIB
Line = dict[str, object]


def entry(kind: str, content: object, **more: object) -> Line:
    ids = {name: "0" * 36 for name in ("parentUuid", "sessionId", "uuid")}
    return {**ids, "cwd": "/shop", "type": kind, "message": {"content": content}, **more}


def call(tool: str, given: Line, result: str, kept: object) -> Iterator[Line]:
    """The host writes each result twice: for the model, and in a form of its own."""
    yield entry("assistant", [{"type": "tool_use", "id": "t", "name": tool, "input": given}])
    block = {"type": "tool_result", "tool_use_id": "t", "content": result}
    yield entry("user", [block], toolUseResult=kept)


def turn(dice: random.Random, lines: list[str]) -> Iterator[Line]:
    def text(count: int) -> str:
        start = dice.randrange(len(lines) - count)
        return "".join(lines[start : start + count])

    def shell(command: str, output: str) -> Iterator[Line]:
        return call("Bash", {"command": command}, output, {"stdout": output})

    yield entry("user", text(5))
    for number in range(4):
        file = text(350).replace(" the ", ' "the"\t')
        target: Line = {"file_path": f"/shop/src/part{number}.py"}
        yield entry("assistant", [{"type": "thinking", "thinking": text(40)}])
        yield from call("Read", target, file, {"file": {"content": file}})
        yield from call("Edit", {**target, "new_string": text(15)}, "Done", {"originalFile": file})
        yield from shell(f"git diff src/part{number}.py | head -40", text(40))
    passes = "".join(f"tests/test_cart.py::test_{number} PASSED\n" for number in range(30))
    summary = "===== 30 passed in 0.52s ====="
    yield from shell("ruff check . && pytest -v 2>&1 | tail -40", passes + summary)
    reply = f"{text(15)}\n\nAll 30 tests pass, and lint is clean."
    yield entry("assistant", [{"type": "text", "text": reply}])


def make(folder: Path) -> None:
    dice, lines = random.Random(FILES), prose(ENGLISH, MIB).splitlines(keepends=True)
    for number in range(FILES):
        with (folder / f"{number}.jsonl").open("w") as file:
            while file.tell() < BYTES // FILES:
                file.writelines(json.dumps(line) + "\n" for line in turn(dice, lines))


def transcripts(bench: Bench) -> Iterator[Row]:
    folder = bench.corpus.kept("transcripts", make)
    files, at = sorted(folder.iterdir()), bench.place(folder)

    def audit(meter: Meter) -> None:
        meter.run(
            *at("audit", folder), expect=rf"^(\d+) claims .* {FILES} transcripts: \1 supported"
        )

    def hashing(meter: Meter) -> None:
        meter.run("openssl", "dgst", "-sha256", *files)

    ours, theirs = bench.time(5, audit, hashing)
    work = f"`audit`, 1 GB in {FILES} transcripts"
    yield Comparison(work, OPENSSL, 3, ours, theirs)
    yield Budget(
        f"Peak memory: {work}", size(ours.peak), size(MEMORY_LIMIT), ours.peak <= MEMORY_LIMIT
    )
