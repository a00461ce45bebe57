"""Writes hot.ld, which has the linker put the functions that most commands run side by side.

Linux maps a program 64 KiB at a time, and a command that is over in two milliseconds spends a third
of them on that if its functions lie all over the file. A name that no longer matches costs a little
speed and nothing else, so run this after a large change or a new Rust. It needs `nm` and `valgrind`.
"""

import argparse
import re
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

PROJECT = Path(__file__).resolve().parents[1]
STATIC = ["-C", "target-feature=+crt-static", "-C", "relocation-model=static"]

REPORT = (
    "# Report\n\nThe words of a *short* [report](a.md),\nover `two` lines.\n\n- An item\n" * 200
)
SUITE = "echo 'Ran 3 tests in 0.1s'; echo; echo OK"
REPLY = """\
I wrote **docs/report.md** (1,200 lines, 200 headings; {measure}) and notes.md, 12 lines.

- No hits for `TODO.x` or `x` in docs/, or in docs/a.csv ({search}). [1][2] — café.
- All 3 tests pass ({run}).
- docs/report.md says "The words of a short report" ({quote}), not "The words of a long report".

| File | Rows | Items |
| --- | --- | --- |
| docs/a.csv | 1 | |
| docs/a.json | | 2 |

docs/report.md lines=1200 receipt {mistyped}
"""

# Valgrind's processor lacks the instructions that these use.
UNTRACED = re.compile(r"sha256.*x86_sha|vectorize_avx512")

IDLE_BYTES = 2048


class Tracer:
    """Runs commands in a small project, and notes the functions that they enter."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.command = [str(binary), "--root", f"{folder}/root", "--home", f"{folder}/home"]
        self.root, self.trace, self.output = folder / "root", folder / "trace", folder / "output"
        self.entered: set[str] = set()
        (self.root / "docs").mkdir(parents=True)
        files = {"report.md": REPORT, "a.csv": "a,b\n1,2\n", "a.json": '[1, {"a": "b"}]\n'}
        files |= {f"{n}.txt": f"TODO.{n}\n" for n in range(30)}
        for name, text in files.items():
            (self.root / "docs" / name).write_text(text)

    def run(self, *arguments: str, stdin: str = "", traced: bool = True) -> str:
        """The id that the command printed, if any."""
        options = ["--demangle=no", "--compress-strings=no", f"--callgrind-out-file={self.trace}"]
        valgrind = ["valgrind", "--tool=callgrind", *options] if traced else []
        argv = [*valgrind, *self.command, *arguments]
        with self.output.open("w") as out:
            done = subprocess.run(
                argv, cwd=self.root, input=stdin.encode(), stdout=out, stderr=out, check=False
            )
        printed = self.output.read_text()
        if done.returncode not in (0, 1):
            raise RuntimeError(f"`receipt {' '.join(arguments)}` failed:\n{printed}")
        if traced:
            self.entered.update(re.findall(r"^fn=([^'\n]+)", self.trace.read_text(), re.MULTILINE))
        found = re.search(r"[rc]-[0-9a-f]{20}", printed)
        return found[0] if found else ""


def tiers(tracer: Tracer) -> list[set[str]]:
    """What `measure` and `verify` enter, and then also what checking a reply does."""
    task = ("--task", "Write.", "--output", "out.md")
    contract = tracer.run("dispatch", *task, traced=False)
    measure = tracer.run("measure", "docs/report.md")
    tracer.run("verify", measure, "--claim", "lines=1200")
    first = set(tracer.entered)

    reply = REPLY.format(
        measure=measure,
        mistyped=measure[:-1] + ("1" if measure.endswith("0") else "0"),
        search=tracer.run("search", "-F", "TODO.x", "docs", traced=False),
        run=tracer.run("run", "--", "sh", "-c", SUITE, traced=False),
        quote=tracer.run("quote", "docs/report.md", "The words of a short report", traced=False),
    )
    tracer.run("verify", "--reply", "-", "--contract", contract, stdin=reply)
    return [first, tracer.entered]


def pattern(symbol: str) -> str:
    """The sections of a Rust function, with a wildcard for each hash that a build may change."""
    return re.sub(r"(?<=17h)[0-9a-f]{16}E.*|(?<=Cs)[0-9a-zA-Z]+(?=_\d)", "*", symbol)


def sizes(binary: Path) -> dict[str, int]:
    """The length of each Rust function."""
    listing = subprocess.check_output(["nm", "--print-size", binary], text=True)
    found = re.findall(r"^\w+ (\w+) [tT] (_(?:ZN|R).*)", listing, re.MULTILINE)
    return {symbol: int(size, 16) for size, symbol in found}


def c_library(entered: set[str]) -> list[str]:
    """The parts of the static C library that were entered, in the variants for every processor."""
    archive = subprocess.check_output(["cc", "-print-file-name=libc.a"], text=True).strip()
    listing = subprocess.check_output(["nm", "--quiet", "--print-file-name", archive], text=True)
    found = re.findall(r":([^:]+):\w+ [tTWi] (.*)", listing)
    parts = {re.sub(r"-(avx|sse).*", "-*", part) for part, symbol in found if symbol in entered}
    return [f"*libc.a:{part}(.text .text.*)" for part in sorted(parts)]


def script(functions: dict[str, int], entered: list[set[str]]) -> str:
    weights: Counter[str] = Counter()
    for symbol, size in functions.items():
        weights[pattern(symbol)] += size
    entered[0].update(filter(UNTRACED.search, functions))
    hot = [symbol for tier in entered for symbol in sorted(tier & set(functions))]
    # A generic function's pattern also takes in its idle copies. Where those are many, the copy that
    # runs is named in full, and the pattern comes last in case that name no longer matches.
    is_crowded = {one: weights[pattern(one)] - functions[one] > IDLE_BYTES for one in hot}
    names = [one if is_crowded[one] else pattern(one) for one in hot]
    ordered = dict.fromkeys(names + sorted(map(pattern, hot), key=weights.__getitem__))
    lines = ["*crt*.o(.text)", *c_library(entered[0]), *(f"*(.text*.{name})" for name in ordered)]
    head = ["/* Written by trace.py. */", "SECTIONS { .text.hot : {"]
    return "\n".join([*head, *lines, "} } INSERT AFTER .text;\n"])


def build() -> Path:
    command = ["cargo", "rustc", "--release", "--bin", "receipt", "--", "-C", "strip=none"]
    subprocess.run(command + STATIC, cwd=PROJECT, check=True)
    return PROJECT / "target/release/receipt"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="a static release build that has its symbols")
    binary = (parser.parse_args().binary or build()).resolve()
    with TemporaryDirectory() as folder:
        entered = tiers(Tracer(binary, Path(folder)))
    (PROJECT / "link/hot.ld").write_text(script(sizes(binary), entered))


if __name__ == "__main__":
    main()
