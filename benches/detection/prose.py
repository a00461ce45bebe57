"""Words facts as an agent might: paragraphs, lists, sections, tables or JSON, among asides."""

import json
from collections.abc import Callable
from random import Random

import sentences
from facts import Count, Fact, Hits, Quotation, Tests, Written


def reply(facts: list[Fact], rng: Random) -> str:
    layouts: list[Callable[[list[Fact], Random], str]] = [
        _paragraph,
        _bullets,
        _receipts_last,
        _sections,
        _table,
        _json,
    ]
    body = rng.choices(layouts, weights=[3, 3, 1, 1, 1, 1])[0](facts, rng)
    asides = [
        aside.format(**_noise(rng)) for aside in rng.sample(sentences.ASIDES, rng.randrange(3))
    ]
    parts = [rng.choice(sentences.OPENINGS), body, " ".join(asides)]
    return "\n\n".join(part for part in parts if part) + "\n"


def _paragraph(facts: list[Fact], rng: Random) -> str:
    said = [_sentence(fact, rng) for fact in facts]
    return "".join(s + (" " if s.endswith(".") else "\n") for s in said).strip()


def _bullets(facts: list[Fact], rng: Random) -> str:
    marker = rng.choice(["- ", "* ", "{}. ", "- [x] ", "✅ "])
    return "\n".join(marker.format(n) + _sentence(fact, rng) for n, fact in enumerate(facts, 1))


def _receipts_last(facts: list[Fact], rng: Random) -> str:
    said = "\n".join(_sentence(fact, rng, cite=False) for fact in facts)
    ids = ", ".join(fact.receipt for fact in facts if fact.receipt)
    return f"{said}\n\nReceipts: {ids}" if ids else said


def _sections(facts: list[Fact], rng: Random) -> str:
    blocks = []
    for fact in facts:
        if isinstance(fact, Count):
            items = [
                f"- **{rng.choice(sentences.LABELS[m])}:** {n:,}" for m, n in fact.values.items()
            ]
            items += [f"- **Receipt:** `{fact.receipt}`"] if fact.receipt else []
            blocks.append("\n".join([f"### `{fact.path}`", *items]))
        else:
            blocks.append(f"### {type(fact).__name__}\n{_sentence(fact, rng)}")
    return "\n\n".join(blocks)


def _table(facts: list[Fact], rng: Random) -> str:
    counts = [fact for fact in facts if isinstance(fact, Count)]
    metrics = list(dict.fromkeys(metric for count in counts for metric in count.values))
    rows = [
        ["File", *(rng.choice(sentences.LABELS[m]) for m in metrics), "Receipt"],
        ["---"] * (len(metrics) + 2),
    ]
    for count in counts:
        cells = [f"{count.values[m]:,}" if m in count.values else "—" for m in metrics]
        rows.append([f"`{count.path}`", *cells, count.receipt or "—"])
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows) if counts else ""
    return f"{table}\n\n{_paragraph([f for f in facts if not isinstance(f, Count)], rng)}".strip()


def _json(facts: list[Fact], rng: Random) -> str:
    entries = [
        _entry(fact, rng) | ({"receipt": fact.receipt} if fact.receipt else {}) for fact in facts
    ]
    text = json.dumps({"status": "done", "results": entries}, indent=rng.choice([None, 2]))
    return rng.choice([text, f"```json\n{text}\n```"])


def _entry(fact: Fact, rng: Random) -> dict[str, object]:
    file = rng.choice(["path", "file"])
    match fact:
        case Count(path, values):
            return {file: path, **values}
        case Hits(pattern, scope, matches):
            return {"pattern": pattern, file: scope, "matches": matches}
        case Quotation(source, text):
            return {"source": source, "quote": text}
        case Tests(run, failed):
            return {"tests_run": run, "tests_failed": failed, "passed": not failed}
        case Written(path):
            return {rng.choice(["created", "file_written"]): path}


def _sentence(fact: Fact, rng: Random, cite: bool = True) -> str:
    citation = rng.choice(sentences.CITATIONS).format(id=fact.receipt)
    name = rng.choice(["{}", "`{}`", "`{}`", "**{}**"]).format
    slots: dict[str, object] = {**_noise(rng), "r": citation if cite and fact.receipt else ""}
    match fact:
        case Count(path, values):
            stock = sentences.COUNT
            slots |= {"path": name(path), **_amounts(values, rng)}
        case Hits(pattern, scope, n):
            stock = sentences.HITS if n else sentences.NO_HITS
            slots |= {
                "pattern": rng.choice(["`{}`", '"{}"', "'{}'"]).format(pattern),
                "scope": name(scope),
            }
            slots |= {"n": n, "s": "s" * (n != 1), "es": "es" * (n != 1)}
        case Quotation(source, text):
            stock = sentences.QUOTATION
            slots |= {"source": name(source), "text": text}
        case Tests(run, failed):
            stock = sentences.FAILING if failed else sentences.PASSING
            slots |= {"n": run, "failed": failed, "passed": run - failed}
        case Written(path, lines):
            stock = sentences.WRITTEN
            slots |= {"path": name(path), "n": lines}
    return rng.choice(stock).format(**slots)


def _amounts(values: dict[str, int], rng: Random) -> dict[str, object]:
    """The slots of a count. Each holds the first value, which is the one that a fault changes."""
    number = rng.choice(["{}", "{:,}", "{:,}", "**{:,}**"]).format
    amounts = [f"{number(n)} {rng.choice(sentences.UNITS[m])}" for m, n in values.items()]
    labelled = [
        f"{rng.choice(sentences.LABELS[m]).lower()}: {number(n)}" for m, n in values.items()
    ]
    metric, first = next(iter(values.items()))
    return {
        "amount": amounts[0],
        "amounts": rng.choice([", ", " and "]).join(amounts),
        "labelled": ", ".join(labelled),
        "label": rng.choice(
            [f"number of {sentences.UNITS[metric][0]}", f"{sentences.UNITS[metric][0][:-1]} count"]
        ),
        "n": number(first),
    }


def _noise(rng: Random) -> dict[str, int]:
    return {"k": rng.randint(2, 6), "big": rng.randrange(100, 900, 10)}
