"""Reads envelopes and receipts (R1 to R19)."""

import base64
import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import NoReturn, TypeVar

T = TypeVar("T")

MAX_COUNT = 2**53 - 1
MAX_DEPTH = 128
MAX_ENVELOPE = 64 << 20
JSON_SPACE = re.compile(r"[ \t\r\n]*")
TIME = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)[Tt]([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.(\d{1,9}))?"
    r"(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))",
    re.ASCII,
)


class Malformed(ValueError):
    """The input breaks a rule of R."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Malformed(complaint)


@dataclass(frozen=True)
class Number:
    """A JSON number as it was written, since `1.0` and `-0` are no counts."""

    text: str


@dataclass(frozen=True)
class Object:
    """A JSON object with its repeated names, which matter only in known fields (R11)."""

    pairs: list[tuple[str, object]]

    def optional(self, name: str, read: Callable[[object], T]) -> T | None:
        values = [value for key, value in self.pairs if key == name]
        require(len(values) <= 1, f"{name} is given twice")
        try:
            return read(values[0]) if values and values[0] is not None else None
        except Malformed as error:
            raise Malformed(f"{name}: {error}") from None

    def required(self, name: str, read: Callable[[object], T]) -> T:
        value = self.optional(name, read)
        if value is None:
            raise Malformed(f"{name} is missing")
        return value


def typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Malformed("has the wrong type")
    return value


def obj(value: object) -> Object:
    return typed(value, Object)


def boolean(value: object) -> bool:
    return typed(value, bool)


def string(value: object) -> str:
    text = typed(value, str)
    require(not re.search("[\ud800-\udfff]", text), "has a lone surrogate")
    return text


def count(value: object) -> int:
    text = typed(value, Number).text
    require(re.fullmatch("[0-9]{1,16}", text) and int(text) <= MAX_COUNT, "is no count")
    return int(text)


def digest(value: object) -> str:
    text = string(value)
    require(re.fullmatch("[0-9a-fA-F]{64}", text), "is no digest")
    return text.lower()


def array(read: Callable[[object], T]) -> Callable[[object], list[T]]:
    return lambda value: [read(item) for item in typed(value, list)]


def mapping(read: Callable[[object], T]) -> Callable[[object], dict[str, T]]:
    def read_all(value: object) -> dict[str, T]:
        pairs = obj(value).pairs
        found = {string(name): read(item) for name, item in pairs}
        require(len(found) == len(pairs), "has a name twice")
        return found

    return read_all


strings = array(string)


def some_strings(value: object) -> list[str]:
    found = strings(value)
    require(found, "is empty")
    return found


def one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        require(value in choices, f"is not {' or '.join(choices)}")
        return string(value)

    return read


def binary(value: object) -> bytes:
    """R2. Encoding the bytes again catches wrong padding and spare bits."""
    text = string(value)
    require(re.fullmatch(r"[A-Za-z0-9+/]*=*|[A-Za-z0-9_-]*=*", text), "is not base64")
    text = text.replace("-", "+").replace("_", "/")
    bare = text.rstrip("=")
    require(len(bare) % 4 != 1, "is not base64")
    data = base64.b64decode(bare + "==")
    padded = base64.b64encode(data).decode()
    require(text in (padded, padded.rstrip("=")), "has wrong padding or spare bits")
    return data


def instant(value: object) -> int:
    """An RFC 3339 time (R9), in nanoseconds since 1970."""
    found = TIME.fullmatch(string(value))
    if not found:
        raise Malformed("is no RFC 3339 time")
    year, month, day, hour, minute, second = map(int, found.groups()[:6])
    fraction, sign, zone_hour, zone_minute = found.groups("0")[6:]
    try:
        days = (date(year, month, day) - date(1970, 1, 1)).days
    except ValueError:
        raise Malformed("is no date") from None
    offset = (int(zone_hour) * 60 + int(zone_minute)) * (-1 if sign == "-" else 1)
    seconds = ((days * 24 + hour) * 60 + minute - offset) * 60 + second
    return seconds * 10**9 + int(fraction.ljust(9, "0"))


def refuse_constant(name: str) -> NoReturn:
    raise Malformed(f"{name} is not JSON")


DECODER = json.JSONDecoder(
    object_pairs_hook=Object, parse_int=Number, parse_float=Number, parse_constant=refuse_constant
)


def check_depth(value: object, depth: int = 1) -> None:
    if isinstance(value, Object):
        value = [item for _, item in value.pairs]
    if isinstance(value, list):
        require(depth <= MAX_DEPTH, "nests too deep")
        for item in value:
            check_depth(item, depth + 1)


def json_values(text: str) -> list[object]:
    """A series of JSON values (R4), each within the limits of R3."""
    values: list[object] = []
    end = 0
    while (space := JSON_SPACE.match(text, end)) and (start := space.end()) < len(text):
        try:
            value, end = DECODER.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            raise Malformed(f"not JSON: {error}") from None
        require(len(text[start:end].encode()) <= MAX_ENVELOPE, "is over 64 MiB")
        check_depth(value)
        values.append(value)
    return values


def decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        raise Malformed("is not well-formed Unicode") from None


def decode_file(data: bytes) -> str:
    """R4. Both codecs drop one BOM."""
    return decode(data, "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")


@dataclass(frozen=True)
class Signature:
    sig: bytes
    keyid: str


@dataclass(frozen=True)
class Envelope:
    payload_type: str
    payload: bytes
    signatures: list[Signature]

    def signed_bytes(self) -> bytes:
        """R5."""
        kind = self.payload_type.encode()
        return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(self.payload), self.payload)

    def digest(self) -> str:
        """R6."""
        return hashlib.sha256(self.payload).hexdigest()

    def statement(self) -> Object:
        values = json_values(decode(self.payload, "utf-8"))
        require(len(values) == 1, "the payload is not one JSON value")
        return obj(values[0])

    def is_another_record(self) -> bool:
        """Whether the payload calls itself a contract or an acceptance (V4)."""
        try:
            kind = self.statement().required("predicateType", string)
        except Malformed:
            return False
        return kind in ("urn:receipt:contract:v1", "urn:receipt:acceptance:v1")


def signature(value: object) -> Signature:
    fields = obj(value)
    return Signature(fields.required("sig", binary), fields.optional("keyid", string) or "")


def read_envelopes(data: bytes) -> list[Envelope]:
    """The envelopes of a file, passing over its manifest lines (V3)."""
    envelopes = []
    for fields in map(obj, json_values(decode_file(data))):
        if any(name == "payload" for name, _ in fields.pairs):
            envelopes.append(
                Envelope(
                    fields.required("payloadType", string),
                    fields.required("payload", binary),
                    fields.required("signatures", array(signature)),
                )
            )
        else:
            require(fields.optional("manifest", string) is not None, "is no envelope")
    return envelopes


@dataclass(frozen=True)
class Procedure:
    name: str
    version: int
    definitions: dict[str, str]


@dataclass(frozen=True)
class Result:
    """A result, with the digest of its subject."""

    path: str
    digest: str
    metrics: dict[str, int]
    encoding: str | None
    has_outline: bool


@dataclass(frozen=True)
class Receipt:
    digest: str
    issued_at: int
    kind: str
    paths: list[str]
    read_as: str | None
    procedures: list[Procedure]
    results: list[Result]


Shape = dict[str, Callable[[object], object]]


def check_shape(fields: Object, shape: Shape) -> None:
    """Checks the fields that `shape` names. As in the specification, `?` marks the optional."""
    for name, read in shape.items():
        (fields.optional if name.endswith("?") else fields.required)(name.rstrip("?"), read)


def check_closed_shape(fields: Object, shape: Shape) -> None:
    """The same, with no other fields allowed (R12)."""
    check_shape(fields, shape)
    for name, _ in fields.pairs:
        require(name in (known.rstrip("?") for known in shape), f"{name} is unknown")


def either(shape: Shape) -> Callable[[object], Object]:
    def read(value: object) -> Object:
        fields = obj(value)
        require(len(fields.pairs) == 1, "needs exactly one field")
        check_closed_shape(fields, shape)
        return fields

    return read


def line_range(value: object) -> list[int]:
    ends = array(count)(value)
    require(len(ends) == 2, "is not two counts")
    return ends


WALK: Shape = {"paths": some_strings, "globs?": strings, "gitignore?": boolean}
REQUESTS: dict[str, Shape] = {
    "measure": {**WALK, "except?": strings, "as?": string},
    "search": {**WALK, "pattern": string, "fixed?": boolean, "ignore_case?": boolean},
    "quote": {
        "source": either({"file?": string, "url?": string}),
        "place?": either({"lines?": line_range, "section?": string, "page?": count}),
        "text": string,
    },
    "citations": {"document": string},
    "run": {
        "argv": some_strings,
        "folder": string,
        "inputs?": strings,
        "except?": strings,
        "junit?": string,
        "timeout_ms?": count,
    },
}
OUTCOMES = ("verified", "partial", "absent", "unresolved", "unconfirmable")


def procedure(value: object) -> Procedure:
    fields = obj(value)
    return Procedure(
        fields.required("name", string),
        fields.required("version", count),
        fields.required("definitions", mapping(string)),
    )


def read_result(kind: str, subject: Object, fields: Object) -> Result:
    """R8, R18, and what R19 asks of one subject and its result."""
    name, digests = subject.required("name", string), subject.required("digest", obj)
    check_shape(digests, {"sha256?": digest, "receiptTreeV1?": digest})
    check_shape(fields, {"outcome?": one_of(*OUTCOMES), "notes?": strings})
    delimiter, outline = (
        fields.optional("delimiter", string),
        fields.optional("outline", array(obj)),
    )
    require(delimiter is None or len(delimiter) == 1, "delimiter is not one character")
    for heading in outline or []:
        check_shape(heading, {"level": count, "line": count, "text": string})
    path = fields.required("path", string)
    require(kind != "measure" or path == name, "a result's path is not its subject's name")
    return Result(
        path,
        digests.required("receiptTreeV1" if kind in ("search", "run") else "sha256", digest),
        fields.required("metrics", mapping(count)),
        fields.optional("encoding", string),
        outline is not None,
    )


def at_or_below(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def check_measured_paths(paths: list[str], asked: set[str]) -> None:
    """R19. Python orders strings by code point, as R15 does."""
    require(all(a < b for a, b in pairwise(paths)), "the results are not in ascending order")
    for path in paths:
        names = path.removeprefix("/").split("/")
        require("" not in names and "." not in names, f"{path} has an empty name or a dot")
        require(path in asked or any(at_or_below(path, a) for a in asked), f"{path} was not asked")


def read_receipt(envelope: Envelope) -> Receipt:
    """R7 to R19."""
    require(envelope.payload_type == "application/vnd.in-toto+json", "payloadType is not in-toto's")
    statement = envelope.statement()
    statement.required("_type", one_of("https://in-toto.io/Statement/v1"))
    statement.required("predicateType", one_of("urn:receipt:measurement:v1"))
    predicate = statement.required("predicate", obj)
    check_shape(predicate, {"nonce": string, "contract?": digest, "notes?": strings})
    check_shape(predicate.required("tool", obj), {"name": string, "version": string})
    kind = predicate.required("kind", one_of(*REQUESTS))
    request = predicate.required("request", obj)
    check_closed_shape(request, REQUESTS[kind])

    subjects = statement.required("subject", array(obj))
    entries = predicate.required("results", array(obj))
    if kind == "citations":
        # The others are the sources, which have no results of their own.
        subjects = subjects[:1]
    require(subjects and len(subjects) == len(entries), "subjects and results do not pair up")
    results = [read_result(kind, *pair) for pair in zip(subjects, entries, strict=True)]
    paths = request.optional("paths", strings) or []
    if kind == "measure":
        check_measured_paths([result.path for result in results], set(paths))
    else:
        require(len(results) == 1, f"a {kind} has one result")
    return Receipt(
        envelope.digest(),
        predicate.required("issuedAt", instant),
        kind,
        paths,
        request.optional("as", string),
        predicate.required("procedures", array(procedure)),
        results,
    )
