"""Checks an acceptance against its contract and, if one is given, against a folder (A17)."""

import argparse
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from keys import read_key
from records import (
    Envelope,
    Malformed,
    Object,
    array,
    boolean,
    check_shape,
    count,
    digest,
    mapping,
    obj,
    one_of,
    read_envelopes,
    require,
    some_strings,
    string,
    strings,
)
from verify import Failure, Settings, Verdict, authenticate

EXITS = {"accepted": 0, "rejected": 1, "bad-signature": 1, "revoked-key": 1, "other-tree": 1}
OUTCOME = one_of("passed", "failed", "skipped", "absent")


def opened(
    envelopes: list[Envelope], record_id: str, kind: str, settings: Settings
) -> tuple[Envelope, Object, Object]:
    """The envelope with this id (R6), its one subject and its predicate."""
    envelope = next((e for e in envelopes if e.digest().startswith(record_id[2:])), None)
    if not envelope:
        raise Failure("unknown-id", f"the bundle lacks {record_id}")
    if failure := authenticate(envelope, settings):
        raise failure
    require(envelope.payload_type == "application/vnd.in-toto+json", "payloadType is not in-toto's")
    statement = envelope.statement()
    statement.required("_type", one_of("https://in-toto.io/Statement/v1"))
    statement.required("predicateType", one_of(f"urn:receipt:{kind}:v1"))
    subjects = statement.required("subject", array(obj))
    require(len(subjects) == 1, f"a {kind} has one subject")
    return envelope, subjects[0], statement.required("predicate", obj)


def decision_due(acceptance: Object) -> str:
    """A13."""
    waived = acceptance.optional("waiver", string) is not None
    levels = {
        finding.required("level", one_of("fail", "unchecked", "note"))
        for finding in acceptance.required("findings", array(obj))
        if not (waived and finding.required("code", string) == "unverified-receipt")
    }
    if "fail" in levels or (acceptance.required("discrepancies", array(obj)) and not waived):
        return "rejected"
    return "undecided" if "unchecked" in levels else "accepted"


def check_trial(trial: Object, tree: str | None) -> None:
    """A18, and what A17 asks of it."""
    check_shape(trial, {"argv": some_strings, "putBack?": strings, "moreTests?": count})
    for test in trial.optional("tests", array(obj)) or []:
        check_shape(test, {"name": string, **dict.fromkeys(("a?", "b?", "c?", "d?"), OUTCOME)})
    for run in trial.required("runs", array(obj)):
        check_shape(run, {"metrics": mapping(count), "again?": boolean, "kept?": boolean})
        means = one_of("bubblewrap", "landlock", "seatbelt", "none")
        check_shape(run.required("confinement", obj), {"by": means, "strict": boolean})
        is_as_handed_in = run.required("run", one_of("A", "B", "C", "D")) == "A"
        require(run.required("tree", digest) == tree or not is_as_handed_in, "run A is elsewhere")


def recorded(name: bytes) -> str:
    """R14."""
    text = name.decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: f"\0{ord(byte[0]) - 0xDC00:02x}", text)


def escaped(text: str) -> str:
    """W13."""
    return re.sub("[\0- %\x7f]", lambda found: f"%{ord(found[0]):02X}", text)


def entries(folder: Path, top: Path) -> Iterator[tuple[str, str]]:
    """Each file's path, and its line of the manifest up to the path (W11, W12)."""
    for child in folder.iterdir():
        path = recorded(os.fsencode(child.relative_to(top)))
        if child.name == ".git":
            continue
        if child.is_symlink():
            yield path, f"l {escaped(recorded(os.readlink(os.fsencode(child))))}"
        elif child.is_dir():
            yield from entries(child, top)
        elif child.is_file():
            with child.open("rb") as file:
                yield path, f"f {hashlib.file_digest(file, 'sha256').hexdigest()}"


def tree_digest(folder: Path) -> str:
    """W14, of a walk that ignores nothing."""
    lines = (f"{start} {escaped(path)}\n" for path, start in sorted(entries(folder, folder)))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def judge(bundle: Path, record_id: str, settings: Settings, folder: Path | None) -> Verdict:
    envelopes = read_envelopes(bundle.read_bytes())
    _, subject, acceptance = opened(envelopes, record_id, "acceptance", settings)
    named = acceptance.required("contract", digest)
    require(subject.required("digest", obj).required("sha256", digest) == named, "two contracts")
    envelope, baseline, contract = opened(envelopes, f"c-{named[:20]}", "contract", settings)
    require(envelope.digest() == named, "the contract is another")
    baseline.required("digest", obj).required("receiptTreeV1", digest)

    tree = acceptance.optional("tree", digest)
    for trial in acceptance.optional("trial", array(obj)) or []:
        check_trial(trial, tree)
    decision = acceptance.required("decision", string)
    require(decision == decision_due(acceptance), "the decision does not follow from the findings")
    if folder and tree is None:
        return Verdict("no-tree", record_id, "it does not say which tree it judged")
    if folder and tree_digest(folder) != tree:
        return Verdict("other-tree", record_id, f"it judged the tree {tree}")
    head = contract.required("baseline", obj).optional("head", string)
    return Verdict(decision, record_id, f"against the commit {head!a}" if head else "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--key", type=Path, required=True, help="the parent's key")
    parser.add_argument("--home", type=Path, help="where revoked keys are looked up")
    parser.add_argument("--tree", type=Path, help="a folder that must hold just what was judged")
    parser.add_argument("bundle", type=Path, help="a file from `receipt export`")
    parser.add_argument("id", help="the acceptance")
    args = parser.parse_args()
    try:
        require(re.fullmatch("a-[0-9a-f]{20}", args.id), "that is no acceptance's id")
        settings = Settings(Path(), args.home, read_key(args.key), None)
        verdict = judge(args.bundle, args.id, settings, args.tree)
    except Failure as failure:
        verdict = failure.verdict(args.id)
    except Malformed as error:
        verdict = Verdict("malformed", args.id, str(error))
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(verdict.status, verdict.about, verdict.detail, sep="\t")
    return EXITS.get(verdict.status, 2)


if __name__ == "__main__":
    sys.exit(main())
