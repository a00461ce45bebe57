"""The verbs' JSON as frozen objects. `Result.json` keeps every field, named here or not."""

# The annotations are read at run time, so they are spelt as Python 3.8 spells them.
# ruff: noqa: FA100

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Dict, List, Literal, Optional, Tuple, Type, TypeVar, Union

from ._binary import misread

Decision = Literal["accepted", "rejected", "undecided"]
Metrics = Dict[str, int]
Value = Union[int, str, None]


@dataclass(frozen=True)
class Result:
    """True only if the verb confirmed what it was asked."""

    exit_code: int
    """0 confirmed, 1 refuted, 2 could not check."""
    json: Dict[str, Any] = field(repr=False)

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True)
class Contract(Result):
    id: str
    brief: str
    warnings: List[str]


@dataclass(frozen=True)
class Finding:
    level: Literal["fail", "unchecked", "note"]
    code: str
    message: str
    path: Optional[str]
    test: Optional[str]
    output: Optional[str]


@dataclass(frozen=True)
class Discrepancy:
    status: str
    detail: str
    id: Optional[str]
    path: Optional[str]
    metric: Optional[str]
    claimed: Value
    measured: Value


@dataclass(frozen=True)
class Acceptance(Result):
    id: str
    contract: str
    attempt: int
    decision: Decision
    findings: List[Finding]
    discrepancies: List[Discrepancy]
    waiver: Optional[str]

    @property
    def reasons(self) -> List[str]:
        """Why it was not accepted, in sentences to send back to the worker."""
        found = [finding.message for finding in self.findings if finding.level != "note"]
        false = [
            f"{one.path}: {one.detail}" if one.path else one.detail for one in self.discrepancies
        ]
        return found if self.waiver else found + false


@dataclass(frozen=True)
class Base:
    name: str
    commit: str


@dataclass(frozen=True)
class Review(Acceptance):
    base: Base
    changed: int
    checks: List[str]


@dataclass(frozen=True)
class File:
    path: str
    sha256: str
    metrics: Metrics
    notes: List[str]


@dataclass(frozen=True)
class Measurement(Result):
    id: str
    files: List[File]
    totals: Metrics
    notes: List[str]


@dataclass(frozen=True)
class Quote(Result):
    id: str
    outcome: str
    metrics: Metrics
    line: Optional[int]
    page: Optional[int]
    notes: List[str]


@dataclass(frozen=True)
class Citation:
    line: int
    source: str
    text: Optional[str]
    outcome: str


@dataclass(frozen=True)
class Citations(Result):
    id: str
    document: str
    metrics: Metrics
    citations: List[Citation]
    notes: List[str]


@dataclass(frozen=True)
class Claim:
    metric: str
    claimed: Value
    measured: Value
    ok: bool
    explanation: Optional[str]
    words: Optional[str]


@dataclass(frozen=True)
class Verdict:
    status: str
    detail: str
    id: Optional[str]
    path: Optional[str]
    metrics: Optional[Metrics]
    claims: List[Claim]
    notes: List[str]


@dataclass(frozen=True)
class Unchecked:
    text: str
    reason: str


@dataclass(frozen=True)
class Verification(Result):
    checked: Metrics
    unchecked: List[Unchecked]
    results: List[Verdict]


@dataclass(frozen=True)
class Evidence:
    fact: str
    line: Optional[int]
    command: Optional[str]
    excerpt: Optional[str]


@dataclass(frozen=True)
class AuditedClaim:
    kind: str
    text: str
    status: str
    evidence: Evidence


@dataclass(frozen=True)
class Turn:
    line: int
    claims: List[AuditedClaim]


@dataclass(frozen=True)
class Transcript:
    path: str
    host: str
    turns: List[Turn]
    notes: List[str]


@dataclass(frozen=True)
class PassedOver:
    path: str
    reason: str


@dataclass(frozen=True)
class Audit(Result):
    transcripts: List[Transcript]
    passed_over: List[PassedOver]
    totals: Metrics


R = TypeVar("R", bound=Result)


def read(kind: Type[R], ended: Tuple[int, Dict[str, Any]]) -> R:
    status, answer = ended
    result: R = _build(kind, {**answer, "exit_code": status, "json": answer}, kind.__name__)
    return result


def _build(kind: Any, value: Any, name: str) -> Any:
    arguments: Any = getattr(kind, "__args__", ())
    if value is None:
        if type(None) not in arguments:
            raise misread(f"it has no `{name}`")
        return None
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_build(one.type, value.get(one.name), one.name) for one in fields(kind)))
    if getattr(kind, "__origin__", None) is list:
        return [_build(arguments[0], item, name) for item in value]
    return value
