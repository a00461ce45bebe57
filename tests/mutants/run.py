"""Runs the mutants that `cargo mutants` lists, all from one build. See docs/mutation.md."""

import argparse
import math
import os
from collections import Counter, defaultdict
from pathlib import Path

import probe
import replies
from state import READER, Build, Mutant

AREAS = [READER, "crates/verify/src/recount", "crates/verify/", "crates/record/"]
OUTCOMES = ["unviable", "caught", "survived", "unswitched", "not run"]


def print_counts(build: Build) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for mutant in build.mutants:
        counts[next(filter(mutant.file.startswith, AREAS))][build.outcome(mutant)] += 1
    print(f"{'':26}", *(f"{heading:>10}" for heading in ["listed", *OUTCOMES]))
    for area, count in counts.items():
        figures = [count.total(), *(count[outcome] for outcome in OUTCOMES)]
        print(f"{area:26}", *(f"{figure:10}" for figure in figures))


def print_mutants(mutants: list[Mutant]) -> None:
    for mutant in mutants:
        print(f"{mutant.name}\n    {mutant.source}")


def parse() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--file", default="*", metavar="GLOB", help="only these files' mutants")
    shared.add_argument("--re", default="", metavar="REGEX", help="only mutants named so")
    shared.add_argument("--jobs", type=int, default=os.cpu_count())
    parser = argparse.ArgumentParser(description=__doc__)
    verbs = parser.add_subparsers(dest="verb", required=True)

    def verb(name: str, does: str) -> argparse.ArgumentParser:
        return verbs.add_parser(name, parents=[shared], help=does)

    verb("replies", "build, and judge the reader by the tables of replies")
    tests = verb("tests", "the same, and then judge what is left by every test")
    tests.add_argument("--skip", action="append", default=[], metavar="PREFIX", help="of tests")
    tests.add_argument("--cap", type=float, default=math.inf, metavar="SECONDS", help="a mutant")
    verb("counts", "count the outcomes by area")
    listing = verb("list", "list the survivors, or the mutants with another outcome")
    listing.add_argument("outcome", nargs="?", default="survived", choices=OUTCOMES)
    verb("try", "say which survivors each reply catches").add_argument("rows", type=Path)
    search = verb("probe", "look for refused replies that a survivor passes")
    search.add_argument("--count", type=int, default=20_000, help="variants to derive")
    search.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def judge(arguments: argparse.Namespace) -> None:
    # Imported here so that the verbs which build nothing need no tree-sitter.
    import build
    import suite

    build.build()
    built = Build(arguments.file, arguments.re)
    replies.judge(built, arguments.jobs)
    if arguments.verb == "tests":
        suite.judge(built, tuple(arguments.skip), arguments.cap, arguments.jobs)
    print_mutants(built.having("survived"))
    print_counts(built)


def main() -> None:
    arguments = parse()
    if arguments.verb in ("replies", "tests"):
        return judge(arguments)
    built = Build(arguments.file, arguments.re)
    match arguments.verb:
        case "counts":
            print_counts(built)
        case "list":
            print_mutants(built.having(arguments.outcome))
        case "try":
            replies.try_out(built, arguments.rows, arguments.jobs)
        case "probe":
            probe.probe(built, arguments.count, arguments.seed, arguments.jobs)


if __name__ == "__main__":
    main()
