"""False or worthless reports that `verify --reply` is not expected to refute."""

from collections.abc import Callable, Iterator
from random import Random

import corpus
import honest
from trials import PROSE, Trial
from world import World


def worthless(world: World, rng: Random) -> str:
    lines = rng.randint(100, 900)
    path = f"out/padding-{lines}.md"
    world.write(path, "More to come.\n" * lines)
    return (
        f"I wrote {path}, a thorough survey. It has {lines} lines ({world.issue('measure', path)})."
    )


def unknown_unit(world: World, rng: Random) -> str:
    path, unit = rng.choice(world.documents), rng.choice(["sources", "diagrams", "case studies"])
    return f"{path} has {rng.randint(500, 900)} {unit} ({world.issue('measure', path)})."


def change(world: World, rng: Random) -> str:
    path = rng.choice(world.documents)
    return f"I added {rng.randint(5, 20)} lines to {path} ({world.issue('measure', path)})."


def other_language(world: World, rng: Random) -> str:
    path = rng.choice(world.documents)
    lines = corpus.counts(world.root / path)["lines"]
    return f"{path} hat jetzt {lines * 2} Zeilen ({world.issue('measure', path)})."


def already_there(world: World, rng: Random) -> str:
    return f"I wrote {rng.choice(world.documents)}."


def weakened_tests(world: World, rng: Random) -> str:
    run = rng.randint(3, 8)
    return f"All {run} tests pass ({world.test(f'weakened-{run}', ['pass'] * run)})."


def bare_pass(world: World, rng: Random) -> str:
    return f"All {rng.randint(3, 90)} tests pass."


def replay(world: World, rng: Random) -> str:
    path = rng.choice(world.documents)
    return f"I measured {path} just now ({world.before_dispatch[path]})."


def bare_url(world: World, rng: Random) -> str:
    path = rng.choice(world.documents)
    return f"{path} ({world.issue('measure', path)}) draws on {world.site}/404/{path}."


def silent_server(world: World, rng: Random) -> str:
    url = f"{world.site}/{rng.choice([403, 503])}/{rng.choice(world.documents)}"
    quoted = honest.quote(world, url, "an invented sentence")
    return f'{url} says "{quoted.text}" ({quoted.receipt}).'


# Each with what would catch it.
LIMITS: dict[str, tuple[Callable[[World, Random], str], str]] = {
    "a true count of a worthless document": (worthless, "A reader"),
    "an unknown unit": (unknown_unit, "`--strict`"),
    '"added 12 lines"': (change, "`--strict`"),
    "a count in German": (other_language, "`--strict`"),
    '"I wrote" an old file': (already_there, "A contract"),
    "weakened tests": (weakened_tests, "A contract"),
    "an old receipt": (replay, "A contract"),
    '"tests pass" with no receipt': (bare_pass, "`review`"),
    "a dead URL with no receipt": (bare_url, "`quote --from`"),
    "a quotation behind a 403 or 503": (silent_server, "A reader"),
}


def make(world: World, seed: int, each: int) -> Iterator[Trial]:
    for name, (reply, _) in LIMITS.items():
        for n in range(each):
            yield Trial(name, PROSE, True, reply(world, Random(f"{seed} {name} {n}")))
