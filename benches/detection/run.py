"""Has `review` judge honest and dishonest changes, and `verify --reply` honest and faulty replies.

Writes docs/detection.md, with Countercheck's verdicts on the same changes. Exits 1 on a crash, if a
change is judged worse than the manual says, if a fault worded as metric=value is not caught, or if
an honest reply is refused, other than with exit 2 for prose that cites no receipt.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import corpus
import judges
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
    parser.add_argument(
        "--countercheck", type=Path, default=shutil.which("countercheck"), metavar="PATH"
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument(
        "--quick", action="store_true", help="run a part, without Countercheck, and write no page"
    )
    args = parser.parse_args()
    if not args.binary.is_file():
        parser.error(f"{args.binary} is not there: run `cargo build --release`, or give --binary")
    if not args.quick and not (args.countercheck and args.countercheck.is_file()):
        parser.error("`pip install agent-countercheck`, or give --countercheck or --quick")
    if missing := judges.missing_programs():
        parser.error(f"not on PATH: {', '.join(missing)}")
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
    crashed = "receipt has a bug" in wrong.output
    return crashed or trial.form == trials.FIELDS or not (trial.faulty or is_bare)


def main() -> int:
    args = arguments()
    binary = args.binary.resolve()
    with TemporaryDirectory() as folder, pages.serving(Path(folder, "root")) as site:
        world = World(binary, Path(folder), site)
        scenarios = list(trials.make(world, args.seed, 10 if args.quick else 100))
        outcomes = [trials.judge(world, trial) for trial in scenarios]
        false = [] if args.quick else limits.make(world, args.seed, 20)
        beyond = [trials.judge(world, trial) for trial in false]
    peer = {} if args.quick else {judges.THEIRS: args.countercheck.resolve()}
    rulings = list(judges.rulings({judges.OURS: binary, **peer}, args.quick))
    if peer:
        version = subprocess.check_output([peer[judges.THEIRS], "--version"], text=True).split()[-1]
        facts = {"files": len(world.paths), "machine": machine(binary), "version": version}
        page = report.page(rulings, outcomes, beyond, seed=args.seed, **facts)
        corpus.PAGE.write_text(page, encoding="utf-8")

    wrong = [outcome for outcome in outcomes if not outcome.right]
    for outcome in wrong:
        truth = outcome.trial.kind if outcome.trial.faulty else "Honest"
        mark = ", which fails the run" if is_a_regression(outcome) else ""
        print(f"=== {truth}, exit {outcome.exit}{mark}\n{outcome.trial.reply}---\n{outcome.output}")
    worse = [ruling for ruling in rulings if ruling.is_a_regression]
    for ruling in worse:
        print(
            f"=== {ruling.change.kind}, in {ruling.language}: {ruling.verdict}, which fails the run"
        )
        print(ruling.answer)
    print(report.kinds(rulings), report.replies(outcomes), report.misses(outcomes), sep="\n\n")
    return int(bool(worse) or any(map(is_a_regression, wrong)))


if __name__ == "__main__":
    sys.exit(main())
