"""Measures what receipt costs in time and memory, and writes docs/overhead.md with its chart.

It needs Linux, Python 3.11 with venv, git, minisign, openssl, prlimit, rg and GNU time. It installs
agent-countercheck from PyPI, and keeps that and about 7 GB of data in target/overhead/.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import audit
import citing
import growth
import limits
import peers
import replies
import report
import review
import stops
import suites
import verbs
from bench import Bench
from chart import chart
from corpus import Corpus
from figures import Comparison, Row
from timing import WrongResult

PROJECT = Path(__file__).resolve().parents[2]
TARGET = PROJECT / os.environ.get("CARGO_TARGET_DIR", "target")
CACHE = (TARGET / "overhead").resolve()
COUNTERCHECK = "agent-countercheck==0.14.0"
STATIC = ["-C", "target-feature=+crt-static", "-C", "relocation-model=static"]
PROGRAMS = ("git", "minisign", "openssl", "prlimit", "rg", "time")

GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "large": peers.large,
    "awkward": peers.awkward,
    "small": peers.small,
    "startup": peers.startup,
    "search": peers.search,
    "hook": peers.hook,
    "stops": stops.unchanged,
    "accept": peers.accept,
    "audit": audit.transcripts,
    "review": review.rows,
    "replies": replies.rows,
    "run": suites.run,
    "verbs": verbs.everyday,
    "mcp": verbs.mcp,
    "citations": citing.citations,
    "files": growth.files,
    "trees": growth.trees,
    "overviews": growth.overviews,
    "stores": growth.stores,
    "messages": growth.messages,
    "limits": limits.limits,
}


def output_of(*argv: str | Path) -> str:
    return subprocess.check_output(argv, cwd=PROJECT, text=True).strip()


def build(static: bool) -> Path:
    command = ["cargo", "rustc", "--release", "--locked", "--bin", "receipt", "--"]
    subprocess.run(command + (STATIC if static else []), cwd=PROJECT, check=True)
    # Both builds end in one place.
    CACHE.mkdir(parents=True, exist_ok=True)
    kept = CACHE / ("receipt-static" if static else "receipt")
    shutil.copy(TARGET / "release/receipt", kept)
    return kept


def install_countercheck(venv: Path) -> None:
    output_of(sys.executable, "-m", "venv", venv)
    output_of(venv / "bin/pip", "install", "--disable-pip-version-check", COUNTERCHECK)


def versions(bench: Bench) -> list[str]:
    asked: list[tuple[str | Path, str]] = [
        ("openssl", "version"),
        ("minisign", "-v"),
        ("rg", "-V"),
        ("git", "--version"),
        (bench.countercheck, "-V"),
    ]
    return [" ".join(output_of(*argv).replace(" version", "").split()[:2]) for argv in asked]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="a release build, in place of making one")
    parser.add_argument("--static-binary", type=Path, help="the same, linked statically")
    parser.add_argument("--only", action="append", choices=GROUPS, help="print these rows alone")
    options = parser.parse_args()
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        parser.error(f"install these first: {', '.join(missing)}")

    load, groups = os.getloadavg()[0], options.only or list(GROUPS)
    # The plain build comes last, so that it is the one left in `target/release`.
    static = options.static_binary or (build(static=True) if "startup" in groups else None)
    binary = (options.binary or build(static=False)).resolve()
    static = static or binary
    corpus = Corpus(CACHE)
    countercheck = corpus.kept("countercheck", install_countercheck) / "bin/countercheck"
    rows: list[Row] = []
    with (
        tempfile.TemporaryDirectory(dir=CACHE) as disk,
        tempfile.TemporaryDirectory(dir="/dev/shm") as tmpfs,
    ):
        # `init` and `doctor` look for the program by its name.
        named = Path(tempfile.mkdtemp(dir=disk)) / "receipt"
        shutil.copy(binary, named)
        bench = Bench(named, static.resolve(), countercheck, corpus, Path(disk), Path(tmpfs))
        for group in groups:
            for row in GROUPS[group](bench):
                print(report.line(row.cells()), flush=True)
                rows.append(row)

    if not options.only:
        comparisons = [row for row in rows if isinstance(row, Comparison)]
        (PROJECT / "docs/overhead.md").write_text(report.page(rows, versions(bench), load))
        (PROJECT / "docs/overhead.svg").write_text(chart(comparisons, report.processor()))
    return 0 if all(row.met for row in rows) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (WrongResult, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
