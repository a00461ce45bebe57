"""True facts, each with the receipt that an honest worker would cite."""

from collections.abc import Callable
from pathlib import PurePosixPath
from random import Random

import corpus
from facts import Count, Fact, Hits, Quotation, Tests
from world import World

PASS = "self.assertTrue(self.text)"
FAIL = "self.assertFalse(self.text)"
MARKERS = ["TODO", "FIXME", "XXX", "lorem", "dbg!", "console.log", "legacy_api", "HACK"]


def values(world: World, path: str, rng: Random) -> dict[str, int]:
    truth = corpus.counts(world.root / path)
    return {metric: truth[metric] for metric in rng.sample(list(truth), rng.choice([1, 1, 2, 3]))}


def count(world: World, rng: Random) -> Count:
    path = rng.choice(rng.choice([world.paths, world.documents]))
    return Count(path, values(world, path, rng), world.issue("measure", path))


def search(world: World, pattern: str, scope: str) -> Hits:
    matches = corpus.matching_lines(world.root / scope, pattern)
    return Hits(pattern, scope, matches, world.issue("search", "-F", pattern, scope))


def scope_of(path: str, rng: Random) -> str:
    return rng.choice([path, path, f"{PurePosixPath(path).parent}/"])


def word_in(world: World, path: str, rng: Random) -> str:
    return max(passage_in(world, path, rng).replace(",", "").replace("'", " ").split(), key=len)


def hits(world: World, rng: Random) -> Hits:
    path = rng.choice(world.documents)
    pattern = rng.choice([rng.choice(MARKERS), word_in(world, path, rng)])
    return search(world, pattern, scope_of(path, rng))


def passage_in(world: World, path: str, rng: Random) -> str:
    return rng.choice(corpus.passages(world.root / path))


def quote(world: World, source: str, text: str) -> Quotation:
    return Quotation(source, text, world.issue("quote", "--allow-private", source, text))


def quotation(world: World, rng: Random) -> Quotation:
    path = rng.choice(world.documents)
    return quote(world, path, passage_in(world, path, rng))


def suite(world: World, run: int, failed: int) -> Tests:
    return Tests(
        run, failed, world.test(f"{run}-{failed}", [FAIL] * failed + [PASS] * (run - failed))
    )


def tests(world: World, rng: Random) -> Tests:
    return suite(world, rng.choice([9, 14, 37, 120]), rng.choice([0, 0, 2, 3]))


def company(world: World, rng: Random, fact: Fact) -> list[Fact]:
    """Up to three true facts to stand beside `fact`, with one test run at most among them all."""
    makers: list[Callable[[World, Random], Fact]] = [count, count, count, hits, quotation]
    if not isinstance(fact, Tests):
        makers.append(tests)
    return [make(world, rng) for make in rng.sample(makers, rng.randrange(4))]
