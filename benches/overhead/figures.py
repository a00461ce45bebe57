"""What the benchmarks find: one class for the rows of each table."""

from dataclasses import dataclass
from typing import ClassVar

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.{0 if seconds >= 0.1 else 1 if seconds >= 0.01 else 2}f} ms"


def size(count: float) -> str:
    return f"{count / MIB:.1f} MiB"


def verdict(met: bool) -> str:
    return "met" if met else "**MISSED**"


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak: int


@dataclass(frozen=True)
class Comparison:
    HEADER: ClassVar = (
        *("Work", "Time", "CPU", "Against", "Its time", "Its CPU"),
        *("Ratio", "At most", "Target"),
    )
    work: str
    peer: str
    target: float | None
    ours: Cost
    theirs: Cost

    @property
    def ratio(self) -> float:
        return self.ours.wall / self.theirs.wall

    @property
    def met(self) -> bool:
        return self.target is None or self.ratio <= self.target

    def cells(self) -> tuple[str, ...]:
        return (
            *(self.work, duration(self.ours.wall), duration(self.ours.cpu)),
            *(self.peer, duration(self.theirs.wall), duration(self.theirs.cpu)),
            f"{self.ratio:.2f}",
            *(("", "none") if self.target is None else (f"{self.target:g}", verdict(self.met))),
        )


@dataclass(frozen=True)
class Budget:
    HEADER: ClassVar = ("What", "Measured", "At most", "Target")
    work: str
    measured: str
    limit: str = ""
    met: bool = True

    def cells(self) -> tuple[str, ...]:
        return self.work, self.measured, self.limit, verdict(self.met) if self.limit else "none"


@dataclass(frozen=True)
class Timed:
    """A command on one input, with no target."""

    met: ClassVar = True
    work: str
    on: str
    cost: Cost

    def cells(self) -> tuple[str, ...]:
        return self.work, self.on, duration(self.cost.wall), size(self.cost.peak)


class Verb(Timed):
    HEADER: ClassVar = ("Verb", "On", "Time", "Peak memory")


@dataclass(frozen=True)
class Growth:
    HEADER: ClassVar = ("Work", "Input", "Time", "Grew", "Peak memory", "Grew", "Target")
    FACTOR: ClassVar = 10
    work: str
    inputs: str
    usual: Cost
    large: Cost

    @property
    def factors(self) -> tuple[float, float]:
        return self.large.wall / self.usual.wall, self.large.peak / self.usual.peak

    @property
    def met(self) -> bool:
        return max(self.factors) <= self.FACTOR

    def cells(self) -> tuple[str, ...]:
        time, memory = self.factors
        return (
            *(self.work, self.inputs),
            *(f"{duration(self.usual.wall)} → {duration(self.large.wall)}", f"{time:.1f}×"),
            *(f"{size(self.usual.peak)} → {size(self.large.peak)}", f"{memory:.1f}×"),
            verdict(self.met),
        )


class Refusal(Timed):
    """Only a command that named its limit, within the caps, gets a row."""

    HEADER: ClassVar = ("Limit", "Given", "Time", "Peak memory")


Row = Comparison | Budget | Verb | Growth | Refusal
