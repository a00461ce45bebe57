"""Judges mutants by the root suite and the two crates' unit tests, one test to a sandbox."""

import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from build import compile_tree
from sandbox import confined, remove
from state import READER, TREE, WORK, Build, Mutant, load, save

FOLDERS = {"suite": ".", "receipt_record": "crates/record", "receipt_verify": "crates/verify"}
LONGEST = 3600


@dataclass
class Test:
    name: str
    program: str
    folder: str
    seconds: float = 0
    infected_by: list[int] | None = None  # None if it fails with no mutant.

    def run(self, mode: str, patience: float) -> tuple[bool, list[int]]:
        """Whether it passed, and the mutants that infected it. `mode` is for `switch.rs`."""
        tmp = Path(tempfile.mkdtemp(dir=WORK / "tmp"))
        (tmp / ".mutant").write_text(mode)
        (tmp / ".infected").touch()
        command = confined(tmp, self.program, "--exact", self.name, cwd=TREE / self.folder)
        try:
            ended = subprocess.run(
                command, check=False, input=b"", capture_output=True, timeout=patience
            )
            log = "" if mode.isdigit() else (tmp / ".infected").read_text()
            return ended.returncode == 0, sorted({int(id) for id in log.split()})
        except subprocess.TimeoutExpired:
            return False, []
        finally:
            remove(tmp)

    def trace(self) -> "Test":
        # Comparing runs the mutated expression too, which may disturb the test.
        for mode in ("compare", "reach"):
            started = time.monotonic()
            passed, infected = self.run(mode, LONGEST)
            if passed:
                self.seconds, self.infected_by = time.monotonic() - started, infected
                break
        return self

    def catches(self, mutant: Mutant) -> bool:
        # A test that fails now and then, or on a busy machine, must not count as a catch.
        patience = 10 + 5 * self.seconds
        return not any(self.run(str(mutant.number), patience)[0] for _ in range(2))


def listed() -> list[Test]:
    errors, programs = compile_tree("--workspace", "--tests")
    if errors:
        raise SystemExit("".join(error["rendered"] for error in errors))

    def names(program: str, *options: str) -> set[str]:
        lines = subprocess.check_output([program, "--list", *options], text=True).splitlines()
        return {line.removesuffix(": test") for line in lines if line.endswith(": test")}

    return [
        Test(name, programs[target], folder)
        for target, folder in FOLDERS.items()
        for name in sorted(names(programs[target]) - names(programs[target], "--ignored"))
    ]


def traced(build: Build, skip: tuple[str, ...], jobs: int) -> list[Test]:
    kept = load("traces.json", {}).get(build.stamp, [])
    tests = [Test(**test) for test in kept]
    done = {(test.program, test.name) for test in tests}
    new = [t for t in listed() if (t.program, t.name) not in done and not t.name.startswith(skip)]
    print(f"tracing {len(new)} tests", flush=True)
    with ThreadPoolExecutor(jobs) as pool:
        for test in pool.map(Test.trace, new):
            tests.append(test)
            save("traces.json", {build.stamp: tests})
    for test in tests:
        if test.infected_by is None:
            print(f"left out, as it fails with no mutant: {test.name}")
    return [test for test in tests if not test.name.startswith(skip)]


def within(cap: float, tests: list[Test]) -> list[Test]:
    """Those that would start in the first `cap` seconds, by the times that they took unmutated."""
    starts = accumulate((test.seconds for test in tests), initial=0.0)
    return [test for test, start in zip(tests, starts, strict=False) if start < cap]


def judge(build: Build, skip: tuple[str, ...], cap: float, jobs: int) -> None:
    (WORK / "tmp").mkdir(exist_ok=True)
    tests = traced(build, skip, jobs)
    judges = " but ".join(["tests", *sorted(skip)])
    # A test that has caught much in a file is likely to catch more there.
    catches: dict[str, Counter[str]] = defaultdict(Counter)
    for mutant in build.mutants:
        catches[mutant.file][build.once_caught_by.get(mutant.key, "")] += 1

    def judge_one(mutant: Mutant) -> None:
        infected = [test for test in tests if mutant.number in (test.infected_by or [])]
        if mutant.file.startswith(READER):
            infected = [test for test in infected if not test.name.startswith("replies::")]
        last, near = build.once_caught_by.get(mutant.key), catches[mutant.file]
        infected.sort(key=lambda test: (test.name != last, test.seconds / (1 + near[test.name])))
        tried = within(cap, infected)
        if catcher := next((test.name for test in tried if test.catches(mutant)), None):
            near[catcher] += 1
        survived = judges if tried == infected else f"{judges}, for {cap} s"
        build.note(mutant, catcher is not None, catcher or survived)
        print(f"{build.outcome(mutant)}: {mutant.name}", flush=True)

    left, done = build.having("not run", "survived"), (judges, f"{judges}, for {cap} s")
    left = [mutant for mutant in left if build.results.get(mutant.key, {}).get("by") not in done]
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(judge_one, left))
