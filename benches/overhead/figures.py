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


def marked(figure: str, met: bool) -> str:
    return figure if met else f"{figure} **missed**"


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak: int


@dataclass(frozen=True)
class Comparison:
    HEADER: ClassVar = ("Work", "Time", "Against", "Ratio", "At most", "CPU ratio")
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
            *(self.work, duration(self.ours.wall), self.peer),
            marked(f"{self.ratio:.2f}", self.met),
            "" if self.target is None else f"{self.target:g}",
            f"{self.ours.cpu / self.theirs.cpu:.2f}",
        )


@dataclass(frozen=True)
class Budget:
    HEADER: ClassVar = ("What", "Measured", "At most")
    work: str
    measured: str
    limit: str = ""
    met: bool = True

    def cells(self) -> tuple[str, ...]:
        return self.work, marked(self.measured, self.met), self.limit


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
    HEADER: ClassVar = ("Work", "Input", "Time", "Peak memory")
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
            marked(f"{duration(self.large.wall)} ({time:.1f}×)", self.met),
            f"{size(self.large.peak)} ({memory:.1f}×)",
        )


class Refusal(Timed):
    """Only a command that named its limit, within the caps, gets a row."""

    HEADER: ClassVar = ("Limit", "Given", "Time", "Peak memory")


Row = Comparison | Budget | Verb | Growth | Refusal
