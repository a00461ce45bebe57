"""Judges the reader's mutants by replies, each of which is a test of its own."""

import json
import socket
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from sandbox import confined, remove
from state import READER, TREE, WORK, Build, Mutant, load, rows, save

WORLD = WORK / "world"
EXPECT = ["pass", "fail", "unsupported"]
CRASHED = 101
PATIENCE = 20  # Seconds. Most endless loops run out of fuel long before.


def table() -> list[dict[str, Any]]:
    files = TREE.glob("tests/replies/*.jsonl")
    return [row for file in sorted(files) for row in rows(file)]


def make_world(build: Build) -> None:
    """The suite makes it, so that it is the very world that the tables were written for."""
    if load("world.json", {}).get("stamp") != build.stamp:
        remove(WORLD)
        WORLD.mkdir()
        test = (build.programs["suite"], "--ignored", "--exact", "replies::keep_the_world")
        subprocess.run(confined(WORLD, *test), check=True, stdout=sys.stderr)
        save("world.json", load("world/world.json", None) | {"stamp": build.stamp})


class Reader:
    """One process of `serve.rs`, started again whenever a mutant ends or hangs it."""

    def __init__(self, build: Build) -> None:
        self.world = load("world.json", None)
        serve = (build.programs["serve"], self.world["root"], self.world["home"])
        self.command = confined(WORLD, *serve, writable=False)
        self.start()

    def start(self) -> None:
        self.ours, theirs = socket.socketpair()
        self.ours.settimeout(PATIENCE)
        with theirs:
            end = theirs.fileno()
            self.process = subprocess.Popen(self.command, stdin=end, stdout=end)
        self.lines = self.ours.makefile()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def answer(self) -> list[int]:
        if not (line := self.lines.readline()):
            raise ConnectionError("the reader ended")
        return [int(word) for word in line.split()]

    def read(self, reply: str, ids: list[int], only_if_refused: bool) -> tuple[int, dict[int, int]]:
        """The exit code with no mutant, and with each of `ids` that changes it."""
        for name, value in self.world["ids"]:
            reply = reply.replace(name, value)
        codes: dict[int, int] = {}
        compares = True
        while True:
            left: list[int] = []
            try:
                self.ours.sendall(
                    f"{json.dumps([reply, ids, only_if_refused, compares])}\n".encode()
                )
                [original], left = self.answer(), self.answer()
                while left:
                    [codes[left[0]]] = self.answer()
                    del left[0]
                return original, {id: code for id, code in codes.items() if code != original}
            except OSError:
                self.stop()
                if left:
                    codes[left[0]], ids = CRASHED, left[1:]
                elif compares:
                    compares = False
                else:
                    raise SystemExit(f"error: the unmutated reader fails on {reply!r}") from None
                self.start()


def read_all(
    build: Build,
    replies: Iterable[str],
    live: dict[int, Mutant],
    jobs: int,
    take: Callable[[int, int, dict[int, int]], None],
    only_if_refused: bool = False,
) -> None:
    """Hands `take` each reply's place and codes. It may drop mutants from `live` as it goes."""
    make_world(build)
    idle: SimpleQueue[Reader] = SimpleQueue()
    for _ in range(jobs):
        idle.put(Reader(build))

    def read(reply: str) -> tuple[int, dict[int, int]]:
        reader = idle.get()
        try:
            return reader.read(reply, list(live), only_if_refused)
        finally:
            idle.put(reader)

    pool = ThreadPoolExecutor(jobs)
    try:
        for place, (original, codes) in enumerate(pool.map(read, replies)):
            take(place, original, {id: code for id, code in codes.items() if id in live})
    finally:
        pool.shutdown(cancel_futures=True)
        while not idle.empty():
            idle.get().stop()


def of_the_reader(build: Build, outcome: str) -> dict[int, Mutant]:
    return {m.number: m for m in build.having(outcome) if m.file.startswith(READER)}


def judge(build: Build, jobs: int) -> None:
    live = of_the_reader(build, "not run")
    if not live:
        return
    # Replies that caught something before go first, which leaves less for the others to try.
    proven = set(build.once_caught_by.values())
    cases = sorted(table(), key=lambda case: case["reply"] not in proven)

    def take(place: int, original: int, codes: dict[int, int]) -> None:
        reply, expect = cases[place]["reply"], cases[place]["expect"]
        if original != EXPECT.index(expect):
            print(f"left out, as it exits {original} with no mutant: {expect} {reply!r}")
            return
        for id in codes:
            build.note(live.pop(id), True, reply)
        if place % 500 == 0:
            print(f"reply {place} of {len(cases)}: {len(live)} left", flush=True)

    read_all(build, (case["reply"] for case in cases), live, jobs, take)
    for mutant in live.values():
        build.note(mutant, False, "replies")


def direction(original: int, code: int) -> str:
    if code == CRASHED:
        return "crash"
    return f"{'refusal' if original else 'pass'} to {'refusal' if code else 'pass'}"


def try_out(build: Build, file: Path, jobs: int) -> None:
    live, cases = of_the_reader(build, "survived"), rows(file)
    caught: set[int] = set()

    def take(place: int, original: int, codes: dict[int, int]) -> None:
        reply, expect = cases[place]["reply"], cases[place]["expect"]
        if original != EXPECT.index(expect):
            got = "a crash" if original == CRASHED else EXPECT[original]
            print(f"{place + 1}: WRONG, expected {expect}, got {got}: {reply!r}")
            return
        print(
            f"{place + 1}: right, catches {len(codes)}, {len(codes.keys() - caught)} new: {reply!r}"
        )
        for id, code in codes.items():
            print(f"    {direction(original, code)}: {live[id].name}")
        caught.update(codes)

    read_all(build, (case["reply"] for case in cases), live, jobs, take)
    print(f"{len(cases)} replies catch {len(caught)} of {len(live)} survivors")
