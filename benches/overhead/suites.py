"""What `run` adds to a suite of tests."""

from collections.abc import Iterator

from bench import Bench
from figures import Comparison, Row

FILES, TESTS_IN_EACH = 50, 20
# Each test computes for a few milliseconds, so that reading its line has to compete for the processor.
TEST = "    def test_{number}(self):\n        assert sum(n * n for n in range(60_000))\n"


def run(bench: Bench) -> Iterator[Row]:
    at = bench.project()
    tests = "".join(TEST.format(number=number) for number in range(TESTS_IN_EACH))
    for number in range(FILES):
        text = f"import unittest\nclass Sums(unittest.TestCase):\n{tests}"
        (at.root / f"test_{number}.py").write_text(text)
    suite, total = ("python3", "-m", "unittest"), FILES * TESTS_IN_EACH
    command = at("run", "--", *suite)
    costs = bench.time(
        9,
        lambda meter: meter.run(*command, expect=f"tests_run={total} .* passed=1"),
        lambda meter: meter.run(*suite, expect=f"Ran {total} tests"),
    )
    yield Comparison(f"`run`, a suite of {total:,} tests", "the suite alone", 1.05, *costs)
