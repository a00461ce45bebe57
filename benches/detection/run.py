"""Runs `receipt verify --reply` on honest and faulty replies, and writes docs/detection.md.

Exits 1 if a fault worded as metric=value is not caught, or if an honest reply is refused, other
than with exit 2 for prose that cites no receipt.
"""

import argparse
import os
import platform
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import corpus
import limits
import pages
import report
import trials
from world import World


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--binary", type=Path, default=corpus.PROJECT / "target/release/receipt", metavar="PATH"
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--quick", action="store_true", help="run a tenth, and write no page")
    args = parser.parse_args()
    if not args.binary.is_file():
        parser.error(f"{args.binary} is not there: run `cargo build --release`, or give --binary")
    return args


def machine(binary: Path) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    build = binary.parent.name if binary.parent.name in ("debug", "release") else "given"
    return (
        f"the {build} build on {platform.system()}, {model[1] if model else platform.machine()}, "
        f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}"
    )


def is_a_regression(wrong: trials.Outcome) -> bool:
    """Prose may hide a fault, or hold nothing that can be checked. The page counts both."""
    trial = wrong.trial
    is_bare = wrong.exit == 2 and not re.search(r"r-[0-9a-f]{20}", trial.reply)
    return trial.form == trials.FIELDS or not (trial.faulty or is_bare)


def main() -> int:
    args = arguments()
    binary = args.binary.resolve()
    with TemporaryDirectory() as folder, pages.serving(Path(folder, "root")) as site:
        world = World(binary, Path(folder), site)
        scenarios = list(trials.make(world, args.seed, 10 if args.quick else 100))
        outcomes = [trials.judge(world, trial) for trial in scenarios]
        if not args.quick:
            beyond = [trials.judge(world, trial) for trial in limits.make(world, args.seed, 20)]
            page = report.page(outcomes, beyond, args.seed, len(world.paths), machine(binary))
            corpus.PAGE.write_text(page, encoding="utf-8")

    wrong = [outcome for outcome in outcomes if not outcome.right]
    for outcome in wrong:
        truth = outcome.trial.kind if outcome.trial.faulty else "Honest"
        print(f"=== {truth}, exit {outcome.exit}\n{outcome.trial.reply}---\n{outcome.output}")
    print(report.caught(outcomes), report.refused(outcomes), sep="\n\n")
    return int(any(map(is_a_regression, wrong)))


if __name__ == "__main__":
    sys.exit(main())
