"""One function for each verb. An argument means what the flag of its name does."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from . import _toml
from ._binary import Options, ReceiptError, StrPath, own, run
from ._results import (
    Acceptance,
    Audit,
    Citations,
    Contract,
    Measurement,
    Quote,
    Review,
    Verification,
    read,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

    Table = Mapping[str, Any]


def review(
    base: str | None = None,
    *,
    reply: str | None = None,
    transcript: StrPath | None = None,
    checks: str | Iterable[str] = (),
    fixes: str | Iterable[str] = (),
    prove: bool = False,
    judged: Literal["pass", "fail"] | None = None,
    waive: str | None = None,
    **options: Unpack[Options],
) -> Review:
    """Judges the change since `base`, and what `reply` says of it, and signs the decision.

    Each of `checks` is a whole command, such as `"pytest -q"`.
    """
    named = {
        "base": base,
        **_message(reply, transcript),
        "check": _each(checks),
        "fixes": _each(fixes),
        "prove": bool(prove),
        "judged": judged,
        "waive": waive,
    }
    return read(Review, run("review", named, (), reply, **options))


def dispatch(
    task: str | None = None,
    *,
    outputs: StrPath | Table | Iterable[StrPath | Table] = (),
    checks: str | Table | Iterable[str | Table] = (),
    frozen: StrPath | Iterable[StrPath] = (),
    terms: Table | None = None,
    file: StrPath | None = None,
    fixes: str | Iterable[str] = (),
    prove: bool = False,
    agent: StrPath | None = None,
    amend: str | None = None,
    **options: Unpack[Options],
) -> Contract:
    """Signs what "done" means, and gives the brief for a worker.

    An output or a check may be a table of a contract file, as `{"path": "a.md", "words": 300}`.
    `terms` holds any other key of one. `file` is a contract file, in place of all of those.
    """
    given = {
        "task": task,
        "output": _tables(outputs, "path") or None,
        "check": _tables(checks, "run") or None,
        "frozen": _each(frozen) or None,
    }
    contract = {key: value for key, value in given.items() if value is not None}
    for key, value in (terms or {}).items():
        if key in contract:
            raise ReceiptError("usage", f"`{key}` is given twice", "take it out of `terms`")
        contract[key] = value
    if file is not None and contract:
        raise ReceiptError("usage", "`file` is a whole contract", "give the task and terms in it")
    named = {"fixes": _each(fixes), "prove": bool(prove), "agent": own(agent), "amend": amend}
    text = _toml.document(contract)
    return read(Contract, run("dispatch", named, [own(file) or "-"], text, **options))


def accept(
    contract: str | Contract,
    *,
    reply: str | None = None,
    transcript: StrPath | None = None,
    handback: StrPath | None = None,
    model: str | None = None,
    bundle: StrPath | None = None,
    judged: Literal["pass", "fail"] | None = None,
    waive: str | None = None,
    **options: Unpack[Options],
) -> Acceptance:
    """Judges a contract from the evidence, and signs the decision. `root` may be a worktree."""
    named = {
        **_message(reply, transcript),
        "handback": own(handback),
        "model": model,
        "bundle": own(bundle),
        "judged": judged,
        "waive": waive,
    }
    operand = contract.id if isinstance(contract, Contract) else contract
    return read(Acceptance, run("accept", named, [operand], reply, **options))


def audit(*paths: StrPath, html: StrPath | None = None, **options: Unpack[Options]) -> Audit:
    """Holds what agents said against their transcripts; with no path, against the project's."""
    return read(Audit, run("audit", {"html": own(html)}, map(own, paths), **options))


def measure(
    *paths: StrPath,
    read_as: Literal["text", "markdown", "csv", "json"] | None = None,
    glob: str | Iterable[str] = (),
    gitignore: bool = False,
    contract: str | Contract | None = None,
    **options: Unpack[Options],
) -> Measurement:
    """Counts the lines, words, headings or rows of files and folders, and signs the result."""
    named = {"as": read_as, "glob": _each(glob), "gitignore": bool(gitignore), **_under(contract)}
    return read(Measurement, run("measure", named, paths, **options))


def quote(
    source: StrPath,
    text: str,
    *,
    allow_private: bool = False,
    contract: str | Contract | None = None,
    **options: Unpack[Options],
) -> Quote:
    """Looks for `text` in a file, `FILE:LINE`, `FILE#Heading` or URL, and signs the result."""
    named = {"allow-private": bool(allow_private), **_under(contract)}
    return read(Quote, run("quote", named, [source, "-"], text, **options))


def citations(
    document: StrPath,
    *,
    allow_private: bool = False,
    contract: str | Contract | None = None,
    **options: Unpack[Options],
) -> Citations:
    """Checks every citation of a document, as `quote --from` does, and signs the result."""
    named = {"from": os.fspath(document), "allow-private": bool(allow_private), **_under(contract)}
    return read(Citations, run("quote", named, **options))


def verify(
    *records: StrPath | Acceptance | Measurement | Quote | Citations,
    claims: str | Iterable[str] | Mapping[str, int | str] = (),
    reply: str | None = None,
    transcript: StrPath | None = None,
    base: str | None = None,
    bundle: StrPath | None = None,
    contract: str | Contract | None = None,
    max_age: float | str | None = None,
    strict: bool = False,
    rerun: bool = False,
    allow_private: bool = False,
    **options: Unpack[Options],
) -> Verification:
    """Checks receipts, acceptances, claims or a whole reply, by measuring again.

    A record is an id, a result that has one, or the `Path` of an envelope.
    Claims are `{"lines": 3}` or `"lines=3"`.
    """
    if isinstance(claims, Mapping):
        claims = [f"{name}={v if isinstance(v, str) else +v}" for name, v in claims.items()]
    named = {
        "claim": _each(claims),
        **_message(reply, transcript),
        "base": base,
        "bundle": own(bundle),
        **_under(contract),
        "max-age": max_age,
        "strict": bool(strict),
        "rerun": bool(rerun),
        "allow-private": bool(allow_private),
    }
    given = [
        one.id if isinstance(one, (Acceptance, Measurement, Quote, Citations)) else one
        for one in records
    ]
    operands = [one if isinstance(one, str) and one != "-" else own(one) for one in given]
    return read(Verification, run("verify", named, operands, reply, **options))


def _each(given: Any) -> list[Any]:
    """One text is one item, and not a list of its letters."""
    return [given] if isinstance(given, (str, os.PathLike, Mapping)) else list(given)


def _tables(given: Any, key: str) -> list[Table]:
    return [one if isinstance(one, Mapping) else {key: one} for one in _each(given)]


def _message(reply: str | None, transcript: StrPath | None) -> dict[str, object]:
    if reply is not None and not isinstance(reply, str):
        raise TypeError(f"a reply is the worker's text, not a {type(reply).__name__}")
    return {"reply": None if reply is None else "-", "transcript": own(transcript)}


def _under(contract: str | Contract | None) -> dict[str, object]:
    return {"contract": contract.id if isinstance(contract, Contract) else contract}
