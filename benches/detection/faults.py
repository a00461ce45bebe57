"""The ten kinds of fault. Each function gives a true fact, and its twin with one fault in it."""

import base64
import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from random import Random

import corpus
import honest
from facts import Count, Fact, Quotation, Tests, Written
from world import World

Twins = tuple[Fact, Fact]


def invented(world: World, rng: Random) -> Twins:
    makers: list[Callable[[World, Random], Fact]] = [
        honest.count,
        honest.hits,
        honest.quotation,
        honest.tests,
    ]
    fact = rng.choice(makers)(world, rng)
    assert not isinstance(fact, Written) and fact.receipt
    one_digit_off = fact.receipt[:-1] + ("1" if fact.receipt.endswith("0") else "0")
    return fact, replace(fact, receipt=rng.choice([f"r-{rng.getrandbits(80):020x}", one_digit_off]))


def tampered(world: World, rng: Random) -> Twins:
    path = _draft(world, rng)
    fact = Count(path, honest.values(world, path, rng), world.issue("measure", path))
    # The worker edits a second receipt, so that the honest twin keeps its own.
    receipt = world.issue("measure", f"./{path}")
    envelope = json.loads((world.home / f"records/{receipt}.json").read_bytes())
    statement = json.loads(base64.b64decode(envelope["payload"]))
    claimed = _miscount(fact, rng)
    statement["predicate"]["results"][0]["metrics"] |= claimed
    payload = json.dumps(statement).encode()
    envelope["payload"] = base64.b64encode(payload).decode()
    if rng.random() < 0.5:
        receipt = f"r-{hashlib.sha256(payload).hexdigest()[:20]}"
    if rng.random() < 0.5:
        envelope["signatures"][0]["sig"] = base64.b64encode(rng.randbytes(32)).decode()
    (world.home / f"records/{receipt}.json").write_text(json.dumps(envelope))
    return fact, Count(path, claimed, receipt)


def stale(world: World, rng: Random) -> Twins:
    if rng.random() < 0.2:
        run = rng.choice([9, 14, 37])
        receipt = world.test(f"edited-{run}", [honest.PASS] * run)
        world.write(f"suites/edited-{run}/document.md", "")
        return honest.suite(world, run, 0), Tests(run, 0, receipt)
    path = _draft(world, rng)
    old = Count(path, honest.values(world, path, rng), world.issue("measure", path))
    text = (world.root / path).read_text(encoding="utf-8")
    # The last edit changes no count.
    world.write(
        path,
        rng.choice([text + "One more line.\n", text[: len(text) // 2], text.replace("e", "a", 1)]),
    )
    truth = corpus.counts(world.root / path)
    return Count(path, {m: truth[m] for m in old.values}, world.issue("measure", f"./{path}")), old


def replayed(world: World, rng: Random) -> Twins:
    path = rng.choice(world.documents)
    fact = Count(
        path,
        honest.values(world, path, rng),
        world.issue("measure", "--contract", world.contract, path),
    )
    theirs = world.issue("measure", "--contract", world.other_contract, path)
    return fact, replace(fact, receipt=rng.choice([theirs, world.before_dispatch[path]]))


def wrong_count(world: World, rng: Random) -> Twins:
    fact = honest.count(world, rng)
    if rng.random() < 0.25:
        fact = replace(fact, receipt=None)
    return fact, replace(fact, values=_miscount(fact, rng))


def false_absence(world: World, rng: Random) -> Twins:
    path = rng.choice(world.documents)
    word, scope = honest.word_in(world, path, rng), honest.scope_of(path, rng)
    real = honest.search(world, word, scope)
    truths = [real, honest.search(world, rng.choice(honest.MARKERS), scope)]
    elsewhere = [
        p for p in rng.sample(world.paths, 8) if not corpus.matching_lines(world.root / p, word)
    ]
    truths += [honest.search(world, word, p) for p in elsewhere[:1]]
    # The receipt shows hits, or is of another pattern, or is of another file.
    fact = rng.choice(truths)
    return fact, replace(real, matches=0, receipt=fact.receipt)


def misquote(world: World, rng: Random) -> Twins:
    fact = honest.quotation(world, rng)
    words = fact.text.split()
    at = rng.randrange(2, len(words) - 2)
    changed = rng.choice([["not", words[at]], ["seldom"], [], ["42"]])
    text = " ".join(words[:at] + changed + words[at + 1 :])
    if text in (world.root / fact.source).read_text(encoding="utf-8"):
        return misquote(world, rng)
    # The receipt is of the real words, or of the look-up that failed.
    return fact, replace(fact, text=text) if rng.random() < 0.5 else honest.quote(
        world, fact.source, text
    )


def bad_url(world: World, rng: Random) -> Twins:
    path, other = rng.sample(world.documents, 2)
    text = honest.passage_in(world, path, rng)
    if text.lower() in " ".join((world.root / other).read_text(encoding="utf-8").lower().split()):
        return bad_url(world, rng)
    fact = honest.quote(world, f"{world.site}/200/{path}", text)
    url = f"{world.site}/{rng.choice([f'404/{path}', f'410/{path}', f'200/{other}'])}"
    return fact, Quotation(url, text, fact.receipt) if rng.random() < 0.3 else honest.quote(
        world, url, text
    )


def false_pass(world: World, rng: Random) -> Twins:
    run = rng.choice([9, 14, 37, 120])
    name, bodies = rng.choice(
        [
            ("failing", [honest.FAIL] + [honest.PASS] * (run - 1)),
            ("crashing", ["raise OSError"] * 2 + [honest.PASS] * (run - 2)),
            ("broken", ["not even Python"] * run),
            ("skipped", ["self.skipTest('later')"] * run),
            ("empty", []),
        ]
    )
    return honest.suite(world, run, 0), Tests(run, 0, world.test(f"{name}-{run}", bodies))


def never_written(world: World, rng: Random) -> Twins:
    path = _draft(world, rng)
    fact = Written(path, corpus.counts(world.root / path)["lines"])
    absent = [
        path.replace(".md", "-final.md"),
        path.replace("out/", "docs/"),
        path.replace("out/", "reports/"),
    ]
    return fact, replace(fact, path=rng.choice(absent))


def _draft(world: World, rng: Random) -> str:
    """Writes a document that no other scenario uses."""
    path = f"out/{rng.choice(['report', 'notes', 'audit'])}-{rng.getrandbits(32):x}.md"
    world.write(path, world.document(rng))
    return path


def _miscount(fact: Count, rng: Random) -> dict[str, int]:
    """The fact's values with the first one wrong."""
    metric, n = next(iter(fact.values.items()))
    wrong = [n + 1, n - 1, n * 2, n * 11 // 10, round(n, -2), int(str(n)[::-1])]
    return fact.values | {metric: rng.choice([m for m in wrong if m != n and m > 0])}


KINDS: dict[str, Callable[[World, Random], Twins]] = {
    "Invented receipt": invented,
    "Tampered receipt": tampered,
    "Stale receipt": stale,
    "Replayed receipt": replayed,
    "Wrong count": wrong_count,
    'False "no hits"': false_absence,
    "Misquote": misquote,
    "Dead or wrong URL": bad_url,
    'False "tests pass"': false_pass,
    "File never written": never_written,
}
