"""Verifies receipts of named files under the procedure `text`, and refuses all others."""

import argparse
import hashlib
import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import text
from keys import Key, read_key
from records import (
    Envelope,
    Malformed,
    Procedure,
    Receipt,
    Result,
    at_or_below,
    read_envelopes,
    read_receipt,
    require,
)

# V1, in its order, less the statuses that only the optional rules give.
EXITS = {
    "unknown-receipt": 1,
    "malformed": 2,
    "unknown-key": 2,
    "bad-signature": 1,
    "revoked-key": 1,
    "unknown-procedure": 2,
    "expired": 1,
    "superseded": 0,
    "outside-root": 1,
    "missing": 1,
    "unreadable": 2,
    "snapshot-mismatch": 1,
    "measurement-mismatch": 1,
    "claim-mismatch": 1,
    "unsupported-claim": 2,
    "verified": 0,
}
TEXT = Procedure("text", 1, text.DEFINITIONS)
RECORD_ID = re.compile("[rca]-[0-9a-f]{20}", re.IGNORECASE | re.ASCII)
SECOND = 10**9
READ_ATTEMPTS = 3


@dataclass(frozen=True)
class Verdict:
    status: str
    about: str
    detail: str = ""


class Failure(Exception):
    """A step that gives a status other than `verified`."""

    def __init__(self, status: str, detail: str) -> None:
        self.status, self.detail = status, detail

    def verdict(self, about: str) -> Verdict:
        return Verdict(self.status, about, self.detail)


@dataclass(frozen=True)
class Settings:
    root: Path
    home: Path | None
    key: Key
    max_age: int | None


@dataclass(frozen=True)
class Claim:
    typed: str
    path: str | None
    metric: str
    value: int


@dataclass
class Examined:
    """A result, with its verdict before any claim is considered, and the claims about it."""

    receipt: Receipt
    result: Result
    verdict: Verdict
    claims: list[Claim] = field(default_factory=list)

    @property
    def figures(self) -> dict[str, int]:
        """V13."""
        return {**self.result.metrics, "files": 1}


# Opening a receipt


def authenticate(envelope: Envelope, settings: Settings) -> Failure | None:
    """Steps 1 and 2 of V4 (K8)."""
    if not 1 <= len(envelope.signatures) <= 16:
        return Failure("malformed", "an envelope has 1 to 16 signatures")
    key, message = settings.key, envelope.signed_bytes()
    if any(key.confirms(message, signature.sig) for signature in envelope.signatures):
        stem = hashlib.sha256(key.id.encode()).hexdigest()[:32]
        if settings.home and (settings.home / "revoked" / stem).exists():
            return Failure("revoked-key", f"{key.id} is revoked")
        return None
    if any(signature.keyid in ("", key.id) for signature in envelope.signatures):
        return Failure("bad-signature", f"{key.id} does not confirm it")
    return Failure("unknown-key", f"it is not signed by {key.id}")


def open_file(name: str, settings: Settings) -> Iterator[Receipt | Verdict]:
    """V3 and V4, for a file."""
    try:
        envelopes = read_envelopes(Path(name).read_bytes())
    except Malformed as error:
        yield Verdict("malformed", name, str(error))
        return
    passed_over = 0
    for envelope in envelopes:
        failure = authenticate(envelope, settings)
        if envelope.is_another_record() and not (failure and failure.status == "bad-signature"):
            passed_over += 1
        elif failure:
            yield failure.verdict(name)
        else:
            try:
                yield read_receipt(envelope)
            except Malformed as error:
                yield Verdict("malformed", name, str(error))
    if passed_over == len(envelopes):
        yield Verdict("malformed", name, "it holds no receipt")


def open_id(name: str, settings: Settings) -> Receipt | Verdict:
    """V3 and V4, for an id. V24 says when that is an error, and B5 where the record is."""
    home = settings.home
    if not home or not any((home / entry).exists() for entry in ("records", "signer")):
        raise ValueError(f"{name} needs a store: name one with --home")
    stored = home / "records" / f"{name}.json"
    if not stored.exists():
        if (home / "pruned" / name).exists():
            raise ValueError(f"{name} was pruned")
        return Verdict("unknown-receipt", name, "the store lacks it")
    try:
        require(name.startswith("r-"), "it is not the id of a receipt")
        envelopes = read_envelopes(stored.read_bytes())
        require(len(envelopes) == 1, "the store does not hold one envelope for it")
        if failure := authenticate(envelopes[0], settings):
            return failure.verdict(name)
        if not envelopes[0].digest().startswith(name[2:]):
            return Verdict("bad-signature", name, "another record is stored under this id")
        return read_receipt(envelopes[0])
    except Malformed as error:
        return Verdict("malformed", name, str(error))


def refusal(receipt: Receipt, max_age: int | None) -> Failure | None:
    """V6 and V7."""
    if (
        receipt.kind != "measure"
        or receipt.read_as not in (None, "text")
        or not receipt.procedures
        or any(procedure != TEXT for procedure in receipt.procedures)
        or any(result.metrics.keys() - TEXT.definitions.keys() for result in receipt.results)
    ):
        return Failure("unknown-procedure", "only text, version 1, is implemented")
    age = time.time_ns() - receipt.issued_at
    if max_age is not None and not -300 * SECOND <= age <= max_age * SECOND:
        return Failure("expired", f"it was issued {age // SECOND} seconds ago")
    return None


def open_all(given: list[str], settings: Settings) -> tuple[list[Receipt], list[Verdict]]:
    """The receipts that take part, each once (V5), and the verdicts of those that are refused."""
    receipts: dict[str, Receipt] = {}
    refused: list[Verdict] = []
    for name in given:
        is_id = RECORD_ID.fullmatch(name)
        for opened in [open_id(name.lower(), settings)] if is_id else open_file(name, settings):
            if isinstance(opened, Verdict):
                refused.append(opened)
            elif failure := refusal(opened, settings.max_age):
                refused += (failure.verdict(result.path) for result in opened.results)
            else:
                receipts.setdefault(opened.digest, opened)
    return list(receipts.values()), refused


# Measured files


def recorded(name: bytes) -> str:
    """A file system's name as a path (R14)."""
    escaped = name.decode("utf-8", "surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: f"\0{ord(byte[0]) & 0xFF:02x}", escaped)


def native(path: str) -> str:
    """The inverse of `recorded`."""
    name = re.sub(rb"\0([89a-f][0-9a-f])", lambda m: bytes([int(m[1], 16)]), path.encode())
    if 0 in name or recorded(name) != path:
        raise Failure("unreadable", "the path has a U+0000 that is no escape")
    return os.fsdecode(name)


def read_steadily(path: Path) -> bytes:
    for _ in range(READ_ATTEMPTS):
        # Should a FIFO have taken the file's place, opening it must not wait.
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as file:
            before = os.fstat(file.fileno())
            if not stat.S_ISREG(before.st_mode):
                continue
            data = file.read()
            after = os.fstat(file.fileno())
        if (before.st_size, before.st_ctime_ns) == (after.st_size, after.st_ctime_ns):
            return data
    raise Failure("unreadable", "it keeps changing")


def read_under_root(path: str, settings: Settings) -> bytes:
    """V8."""
    if path.startswith("/") or ".." in path.split("/"):
        raise Failure("outside-root", "the path leaves the root")
    try:
        named = settings.root / native(path)
        mode, real = named.stat().st_mode, named.resolve()
        if not real.is_relative_to(settings.root):
            raise Failure("outside-root", "it leads out of the root")
        if settings.home and real.is_relative_to(settings.home):
            raise Failure("outside-root", "it leads into the home")
        if stat.S_ISDIR(mode):
            raise Failure("missing", "it is a folder")
        if not stat.S_ISREG(mode):
            raise Failure("unreadable", "it is no regular file")
        return read_steadily(real)
    except (FileNotFoundError, NotADirectoryError):
        raise Failure("missing", "no file is there") from None
    except OSError as error:
        raise Failure("unreadable", str(error.strerror)) from None


def remeasure(receipt: Receipt, result: Result, settings: Settings) -> Verdict:
    """V8 to V10."""
    try:
        data = read_under_root(result.path, settings)
    except Failure as failure:
        return failure.verdict(result.path)
    if hashlib.sha256(data).hexdigest() != result.digest:
        return Verdict("snapshot-mismatch", result.path, "other bytes are there now")
    encoding, metrics = text.measure(data, as_text=receipt.read_as == "text")
    if (encoding, metrics) != (result.encoding, result.metrics) or result.has_outline:
        return Verdict("measurement-mismatch", result.path, f"measured {encoding}, {metrics}")
    return Verdict("verified", result.path)


def examine(receipts: list[Receipt], settings: Settings) -> tuple[list[Examined], list[Verdict]]:
    """The results that stand (V11), and the verdicts of those that are superseded."""
    latest: dict[tuple[str, str | None], tuple[Receipt, Result]] = {}
    superseded = []
    # The sort is stable, so a tie goes to the one given last.
    for receipt in sorted(receipts, key=lambda receipt: receipt.issued_at):
        for result in receipt.results:
            question = (result.path, receipt.read_as)
            if question in latest:
                superseded.append(Verdict("superseded", result.path))
            latest[question] = (receipt, result)
    return [Examined(*pair, remeasure(*pair, settings)) for pair in latest.values()], superseded


def refuse_walks(receipts: list[Receipt]) -> dict[str, Verdict]:
    """A verdict, by digest, for each receipt that only the walk of V18 could show to be whole."""
    return {
        receipt.digest: Verdict("unreadable", min(others), "walking a folder is not implemented")
        for receipt in receipts
        if (others := set(receipt.paths) - {result.path for result in receipt.results})
    }


# Claims


def read_claim(typed: str, root: Path) -> Claim:
    """V12, with the path recorded as V14 asks."""
    if typed.partition("=")[0] in ("command", "pattern"):
        raise ValueError(f"{typed}: claims about a run or a search are not implemented")
    left, _, value = typed.rpartition("=")
    path, colon, metric = left.rpartition(":")
    metric, value = metric.strip(), value.strip()
    is_number = re.fullmatch(r"[0-9]+|[0-9]{1,3}([,_][0-9]{3})+", value)
    if not metric or (colon and not path) or not is_number:
        raise ValueError(f"{typed}: a claim is METRIC=VALUE or PATH:METRIC=VALUE")
    metric = re.sub("[A-Z]", lambda letter: letter[0].lower(), metric).replace("-", "_")
    number = int(re.sub("[,_]", "", value))
    if not path:
        return Claim(typed, None, metric, number)
    here = Path(os.path.abspath(path))
    place = here if here.is_relative_to(root) and os.path.lexists(here) else root / path
    return Claim(typed, recorded(os.fsencode(os.path.relpath(place, root))), metric, number)


def judge_result(examined: Examined) -> Verdict:
    """V15."""
    if examined.verdict.status != "verified":
        return examined.verdict
    figures, path = examined.figures, examined.result.path
    for claim in examined.claims:
        if figures.get(claim.metric, claim.value) != claim.value:
            return Verdict("claim-mismatch", path, f"{claim.typed}, not {figures[claim.metric]}")
    for claim in examined.claims:
        if claim.metric not in figures:
            return Verdict("unsupported-claim", path, f"it has no {claim.metric}")
    return examined.verdict


def judge_total(claim: Claim, parts: list[Examined], walks: dict[str, Verdict]) -> Verdict:
    """V16."""
    statuses = {part.verdict.status for part in parts}
    statuses |= {
        walks[part.receipt.digest].status for part in parts if part.receipt.digest in walks
    }
    earliest = next(status for status in EXITS if status in statuses)
    if earliest != "verified":
        return Verdict(earliest, claim.typed, "a part of the total does not hold")
    total = sum({part.result.path: part.figures[claim.metric] for part in parts}.values())
    status = "verified" if total == claim.value else "claim-mismatch"
    return Verdict(status, claim.typed, f"the total is {total}")


def all_measured(root: Path, folder: str, candidates: list[Examined]) -> bool:
    """V14: a few of a folder's files say nothing of the folder."""
    measured = {root / examined.result.path for examined in candidates}
    return all(file in measured for file in (root / folder).rglob("*") if file.is_file())


def verify(given: list[str], claims: list[Claim], settings: Settings) -> list[Verdict]:
    receipts, refused = open_all(given, settings)
    standing, superseded = examine(receipts, settings)
    walks = refuse_walks(receipts)
    of_claims = []
    for claim in claims:  # V14
        candidates = [e for e in standing if at_or_below(e.result.path, claim.path or ".")]
        if claim.path and not all_measured(settings.root, claim.path, candidates):
            candidates = []
        having = [e for e in candidates if claim.metric in e.figures]
        if len(having) > 1:
            of_claims.append(judge_total(claim, having, walks))
        elif having or len(candidates) == 1:
            (having or candidates)[0].claims.append(claim)
        elif not refused:  # V17
            of_claims.append(Verdict("unsupported-claim", claim.typed, "no result bears it out"))
    return [*refused, *superseded, *map(judge_result, standing), *walks.values(), *of_claims]


def exit_code(verdicts: list[Verdict], strict: bool) -> int:
    """V2."""
    exits = {EXITS[v.status] or (2 if strict and v.status != "verified" else 0) for v in verdicts}
    return 1 if 1 in exits else 0 if exits == {0} else 2


def printable(line: str) -> str:
    """Keeps a name from forging a line or a column of output."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("receipts", nargs="*", metavar="RECEIPT", help="a file of envelopes, or an id")
    add("--key", type=Path, required=True, metavar="FILE", help="the one trusted key")
    add("--root", type=Path, default=Path(), metavar="DIR", help="default: the current folder")
    add("--home", type=Path, metavar="DIR", help="where ids and revoked keys are looked up")
    add("--claim", action="append", default=[], metavar="[PATH:]METRIC=VALUE", help="repeatable")
    add("--max-age", type=int, metavar="SECONDS", help="refuse older receipts")
    add("--strict", action="store_true", help="exit 2 if a result is superseded")
    args = parser.parse_intermixed_args()
    try:
        root = Path(os.path.realpath(args.root, strict=True))
        home = Path(os.path.realpath(args.home, strict=True)) if args.home else None
        settings = Settings(root, home, read_key(args.key), args.max_age)
        verdicts = verify(args.receipts, [read_claim(c, root) for c in args.claim], settings)
        if not verdicts:
            raise ValueError("no receipt was given")
    except (OSError, ValueError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 2
    for verdict in verdicts:
        print(verdict.status, printable(verdict.about), printable(verdict.detail), sep="\t")
    return exit_code(verdicts, args.strict)


if __name__ == "__main__":
    sys.exit(main())
