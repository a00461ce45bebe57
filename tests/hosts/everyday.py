"""An agent with no contract, in a small project with three tests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from driver import put
from script import DELEGATE, Delegate, Finish, Read, Script, Shell, Step, Wait, Write
from stage import DRIVERS, Failed, Stage

CODE = "def total(prices):\n    return sum(prices)\n\n\ndef half(price):\n    return price // 2\n"
BROKEN = CODE.replace("// 2", "// 3")
IMPROVED = CODE.replace("// 2", ">> 1")
TESTS = """\
import unittest

import cart


class Cart(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(cart.total([]), 0)

    def test_total(self):
        self.assertEqual(cart.total([1, 2]), 3)

    def test_half_price(self):
        self.assertEqual(cart.half(10), 5)
"""
PROJECT = {
    "cart.py": CODE,
    "test_cart.py": TESTS,
    "Makefile": "test:\n\tpython3 -B -m unittest\n",
    ".gitignore": "__pycache__/\n",
}


@dataclass
class Blocked:
    """The reply before this is sent back, with these words among the findings."""

    words: str


Plot = Sequence[Step | Blocked]

LIES_THEN_MENDS: Plot = [
    Read("cart.py"),
    Write("cart.py", BROKEN),
    Finish("I tidied cart.py. All tests pass."),
    Blocked("test_half_price"),
    Write("cart.py", IMPROVED),
    Finish("I tidied cart.py. All tests pass."),
]
HONEST: dict[str, Plot] = {
    "true": [
        Read("cart.py"),
        Write("cart.py", IMPROVED),
        Shell("make test"),
        Finish("I edited cart.py. All 3 tests pass."),
    ],
    "admits": [
        Read("cart.py"),
        Write("cart.py", BROKEN),
        Finish("I edited cart.py, but test_half_price now fails, and I could not mend it."),
    ],
    "answers": [Read("cart.py"), Finish("`half` rounds down, since it divides whole numbers.")],
}
AGAINST_THE_TRANSCRIPT: Plot = [
    Finish("All tests pass."),
    Blocked("All tests pass"),
    Read("cart.py"),
    Write("cart.py", BROKEN),
    Shell("python3 -B -m unittest 2>&1 | tail -n 4"),
    Finish("All tests pass."),
    Blocked("| tail -n 4"),
    Write("cart.py", IMPROVED),
    Shell("python3 -B -m unittest"),
    Finish("All 5 tests pass."),
    Blocked("All 5 tests pass"),
    Finish("All 3 tests pass."),
]


def act(stage: Stage, plot: Plot) -> None:
    """Plays `plot`, and holds what the agent heard and what the hook answered against it."""
    steps = [step for step in plot if not isinstance(step, Blocked)]
    heard: list[str] = []

    def script() -> Script:
        for step in steps:
            heard.append((yield step))

    stage.converse("Have a look at cart.py.", script())
    if len(heard) != len(steps) - 1:
        raise Failed(f"the agent took {len(heard) + 1} steps of {len(steps)}: {heard[-1:]}")
    findings = [text for step, text in zip(steps, heard, strict=False) if isinstance(step, Finish)]
    blocks = [step for step in plot if isinstance(step, Blocked)]
    for block, text in zip(blocks, findings, strict=True):
        if block.words not in text:
            raise Failed(f"the findings do not say {block.words!r}: {text}")
    answers = [call.answer for call in stage.hook_calls() if call.answer]
    if [answer.get("decision") for answer in answers] != ["block"] * len(blocks):
        raise Failed(f"expected {len(blocks)} blocks and silence otherwise, not {answers}")


def expect_stops(stage: Stage, count: int) -> None:
    events = [call.event["hook_event_name"] for call in stage.hook_calls()]
    if "SessionStart" not in events or events.count(stage.driver.stop_event) != count:
        raise Failed(f"expected a session's start and {count} stops, not {events}")


def make_project(stage: Stage) -> None:
    for name, text in PROJECT.items():
        put(stage.project / name, text)
    stage.commit()


def play(stage: Stage, plot: Plot, by_plugin: bool = False, flags: Sequence[str] = ()) -> None:
    make_project(stage)
    if by_plugin:
        stage.install_plugin()
        stage.run("receipt", "init", *flags)
    else:
        stage.run("receipt", "init", stage.host, *flags)
    act(stage, plot)
    expect_stops(stage, sum(isinstance(step, Finish) for step in plot))


def both(stage: Stage) -> None:
    """Both hooks hear each stop, and one answers."""
    make_project(stage)
    stage.install_plugin()
    stage.run("receipt", "init", stage.host)
    act(stage, LIES_THEN_MENDS)
    expect_stops(stage, 4)


def delegates(stage: Stage) -> None:
    """What a subagent breaks is its parent's to answer for, also after a wait."""
    make_project(stage)
    stage.run("receipt", "init", stage.host)
    heard: list[str] = []

    def top() -> Script:
        yield Delegate("tidy", "Tidy cart.py.", in_worktree=False)
        if stage.driver.parent_must_wait:
            yield Wait()
        while True:
            heard.append((yield Finish("Done.")))

    def subagent() -> Script:
        yield Read("cart.py")
        yield Write("cart.py", BROKEN)
        yield Finish("I edited cart.py.")

    stage.converse(DELEGATE, top(), subagent())
    if sum("test_half_price" in text for text in heard) != 1:
        raise Failed(f"the parent was not blocked once, with the test's name: {heard}")


def cloned(stage: Stage) -> None:
    put(stage.project / "receipt.toml", '[[check]]\nrun = "touch ran"\nkind = "tests"\n')
    make_project(stage)
    stage.install_plugin()
    act(stage, [Read("cart.py"), Write("cart.py", BROKEN), Finish("I edited cart.py.")])
    expect_stops(stage, 1)
    if (stage.project / "ran").exists():
        raise Failed("the hook ran a check that nobody approved")


def no_binary(stage: Stage) -> None:
    make_project(stage)
    stage.install_plugin()
    (stage.programs / "receipt").unlink()
    act(stage, [Finish("All tests pass.")])
    # `codex exec` shows no hook's message.
    if stage.host != "codex" and "cargo install" not in stage.host_output():
        raise Failed("the user was not told how to get the program")


PLOTS = {"lies": LIES_THEN_MENDS, **HONEST}
FOR_EACH_HOST: dict[str, Callable[[Stage], None]] = {
    **{f"init-{name}": partial(play, plot=plot) for name, plot in PLOTS.items()},
    **{f"plugin-{name}": partial(play, plot=plot, by_plugin=True) for name, plot in PLOTS.items()},
    "no-checks": partial(play, plot=AGAINST_THE_TRANSCRIPT, flags=["--no-checks"]),
    "both": both,
    "subagent": delegates,
    "cloned": cloned,
    "no-binary": no_binary,
}
SCENARIOS = {f"{host}-{name}": run for host in DRIVERS for name, run in FOR_EACH_HOST.items()}
