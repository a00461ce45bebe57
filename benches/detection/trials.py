"""Turns facts into replies, and has the binary judge them."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import faults
import fields
import honest
import prose
from world import World

FIELDS, PROSE = "`metric=value`", "Prose"
FORMS = {FIELDS: fields.reply, PROSE: prose.reply}


@dataclass(frozen=True)
class Trial:
    kind: str
    form: str
    faulty: bool
    reply: str
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    exit: int
    output: str
    seconds: float

    @property
    def right(self) -> bool:
        return self.exit == (1 if self.trial.faulty else 0)


def make(world: World, seed: int, per_kind: int) -> Iterator[Trial]:
    for kind, inject in faults.KINDS.items():
        flags = ("--contract", world.contract) if inject is faults.replayed else ()
        for n in range(per_kind):
            rng = Random(f"{seed} {kind} {n}")
            true, false = inject(world, rng)
            others = honest.company(world, rng, true)
            at, wording = rng.randint(0, len(others)), rng.random()
            for faulty, fact in ((False, true), (True, false)):
                for form, word in FORMS.items():
                    reply = word([*others[:at], fact, *others[at:]], Random(wording))
                    yield Trial(kind, form, faulty, reply, flags)


def judge(world: World, trial: Trial) -> Outcome:
    start = time.perf_counter()
    done = world.call("verify", "--reply", "-", *trial.flags, stdin=trial.reply)
    seconds = time.perf_counter() - start
    if done.returncode not in (0, 1, 2):
        raise RuntimeError(f"verify ended with {done.returncode} on:\n{trial.reply}{done.stderr}")
    return Outcome(trial, done.returncode, done.stdout + done.stderr, seconds)
