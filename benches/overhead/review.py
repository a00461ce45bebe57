"""`review` beside the test command alone, and beside `countercheck`."""

from collections.abc import Iterator

from bench import Bench
from corpus import git
from figures import MIB, Budget, Comparison, Row, size
from timing import Meter

MEMORY_LIMIT = 200 * MIB
SUITE = ("python3", "-m", "unittest")
TEST = "    def test_{0}(self):\n        time.sleep(0.02)\n        self.assertTrue(double({0}))\n"
TESTS = "import time, unittest\nfrom sums import double\nclass Sums(unittest.TestCase):\n"


def trivial(bench: Bench, files: int, rounds: int) -> Iterator[Row]:
    at = bench.place(bench.corpus.tree(files))
    bench.untimed.run(*at("key", "new"))
    at.do_the_work(edits=3)

    def review(meter: Meter) -> None:
        meter.run(*at("review", "--check", "true"), expect="accepted  4 files changed")

    ours, theirs = bench.time(
        rounds,
        bench.afresh(at, review),
        lambda meter: meter.run(bench.countercheck, "verify", expect=r"\bVERIFIED"),
    )
    work = f"`review`, {files:,} files, a trivial check"
    yield Comparison(work, "`countercheck verify`", 0.25, ours, theirs)
    if files > 1000:
        limit = size(MEMORY_LIMIT)
        yield Budget(f"Memory of {work}", size(ours.peak), limit, ours.peak < MEMORY_LIMIT)


def suite(bench: Bench, tests_change: bool) -> Row:
    """A hundred tests that take two seconds together."""
    root = bench.folder()
    (root / "sums.py").write_text("def double(n):\n    return n + n\n")
    tests = TESTS + "".join(TEST.format(number) for number in range(1, 101))
    (root / "test_sums.py").write_text(tests)
    for command in ("init -q", "add .", "commit -qm start"):
        git(root, *command.split())
    (root / "sums.py").write_text("def double(n):\n    return 2 * n\n")
    if tests_change:
        (root / "test_sums.py").write_text(tests.replace("double(1))", "double(-1))"))
    at = bench.place(root)
    bench.untimed.run(*at("key", "new"))

    def review(meter: Meter) -> None:
        meter.run(*at("review", "--check", " ".join(SUITE)), expect="accepted")

    costs = bench.time(5, bench.afresh(at, review), lambda meter: meter.run(*SUITE))
    work = f"`review`, a suite of 2 s, tests {'changed' if tests_change else 'unchanged'}"
    return Comparison(work, "the test command", 2.3 if tests_change else 1.15, *costs)


def rows(bench: Bench) -> Iterator[Row]:
    yield suite(bench, tests_change=False)
    yield suite(bench, tests_change=True)
    yield from trivial(bench, 1000, rounds=11)
    yield from trivial(bench, 50_000, rounds=3)
