"""Runs commands, checks what they printed, and takes their time and peak memory."""

import os
import re
import shlex
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from figures import Cost

Word = str | Path


class WrongResult(Exception):
    """A command failed or printed something else, so its time would mean nothing."""


@dataclass
class Meter:
    """Adds up the cost of the commands that are run through it."""

    environment: dict[str, str]
    # On tmpfs, so that catching a command's output costs next to nothing.
    outputs: Path
    # A child of Python inherits its peak, so memory takes a run of its own, under GNU time.
    weighs: bool = False
    wall: float = 0
    cpu: float = 0
    peak: int = 0

    def run(
        self,
        *argv: Word,
        expect: str = "",
        status: int = 0,
        stdin: Word = os.devnull,
        floods: bool = False,
    ) -> re.Match[str]:
        """Runs `argv`, whose output must match `expect`. `floods` discards its standard error."""
        out, err, peak = (self.outputs / name for name in ("out", "err", "peak"))
        for file in (out, err):
            file.write_bytes(b"")
        words = [str(word) for word in argv]
        spawned = ["time", "-qf%M", f"-o{peak}", *words] if self.weighs else words
        files = [
            (os.POSIX_SPAWN_OPEN, 0, stdin, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, out, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull if floods else err, os.O_WRONLY, 0),
        ]
        started = time.perf_counter()
        child = os.posix_spawnp(spawned[0], spawned, self.environment, file_actions=files)
        _, ended, usage = os.wait4(child, 0)
        self.wall += time.perf_counter() - started
        self.cpu += usage.ru_utime + usage.ru_stime
        if self.weighs:
            self.peak = max(self.peak, int(peak.read_text()) << 10)

        printed = out.read_text(errors="replace") + err.read_text(errors="replace")
        code, found = os.waitstatus_to_exitcode(ended), re.search(expect, printed)
        if code != status or not found:
            raise WrongResult(
                f"`{shlex.join(words)[:300]}` should exit {status} and print /{expect}/, "
                f"but it exited {code} and printed:\n{printed[-2000:]}"
            )
        return found


Job = Callable[[Meter], object]


def side_by_side(blank: Meter, rounds: int, *jobs: Job) -> list[Cost]:
    """Each job's median cost. They take turns, after one run that warms the caches."""

    def once(job: Job, weighs: bool) -> Meter:
        meter = Meter(blank.environment, blank.outputs, weighs)
        job(meter)
        return meter

    peaks = [once(job, weighs=True).peak for job in jobs]
    # Writing back what was set up would otherwise be charged to the first job that syncs a file.
    os.sync()
    turns = [[once(job, weighs=False) for job in jobs] for _ in range(rounds)]
    return [
        Cost(
            wall=statistics.median(meter.wall for meter in meters),
            cpu=statistics.median(meter.cpu for meter in meters),
            peak=peak,
        )
        for peak, *meters in zip(peaks, *turns, strict=True)
    ]
