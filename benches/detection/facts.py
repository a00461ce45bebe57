"""What a reply asserts, apart from how it is worded. Any of these may be true or false."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Count:
    path: str
    values: dict[str, int]
    receipt: str | None


@dataclass(frozen=True)
class Hits:
    pattern: str
    scope: str
    matches: int
    receipt: str


@dataclass(frozen=True)
class Quotation:
    source: str
    text: str
    receipt: str


@dataclass(frozen=True)
class Tests:
    run: int
    failed: int
    receipt: str


@dataclass(frozen=True)
class Written:
    path: str
    lines: int
    receipt: None = None


Fact = Count | Hits | Quotation | Tests | Written
