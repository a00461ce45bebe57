"""Shares and percentiles, each with its 95% interval."""

from dataclasses import dataclass
from math import ceil, floor, sqrt

Z = 1.959964


def wilson(share: float, n: int) -> tuple[float, float]:
    centre = share + Z * Z / (2 * n)
    spread = Z * sqrt(share * (1 - share) / n + Z * Z / (4 * n * n))
    scale = 1 + Z * Z / n
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def share(count: int, n: int) -> str:
    low, high = wilson(count / n, n)
    return f"{count:,}/{n:,}, {count / n:.1%} ({low * 100:.1f}–{high * 100:.1f})"


@dataclass(frozen=True)
class Percentile:
    milliseconds: float
    low: float
    high: float

    @classmethod
    def of(cls, seconds: list[float], fraction: float) -> "Percentile":
        """By nearest rank. The interval's ends are the times at the ends of the rank's interval."""
        times, n = sorted(s * 1000 for s in seconds), len(seconds)
        low, high = wilson(fraction, n)
        return cls(
            times[ceil(fraction * n) - 1],
            times[max(floor(low * n) - 1, 0)],
            times[ceil(high * n) - 1],
        )

    def __str__(self) -> str:
        return f"{self.milliseconds:.1f} ms ({self.low:.1f}–{self.high:.1f})"
