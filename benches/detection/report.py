"""Sets the outcomes out as docs/detection.md."""

from collections import Counter
from pathlib import Path
from statistics import median
from string import Template

from changes import FAILED, HELD, PASSED
from faults import KINDS
from figures import Percentile, share
from judges import OURS, THEIRS, Ruling
from limits import LIMITS
from trials import FIELDS, FORMS, PROSE, Outcome

TARGET_MILLISECONDS = 5


def page(
    rulings: list[Ruling], outcomes: list[Outcome], limits: list[Outcome], **facts: object
) -> str:
    return Template(Path(__file__).with_name("page.md.in").read_text(encoding="utf-8")).substitute(
        facts,
        changes=sum(ruling.judge == OURS for ruling in rulings),
        totals=totals(rulings),
        kinds=kinds(rulings),
        scenarios=f"{len(outcomes) // len(FORMS):,}",
        replies=replies(outcomes),
        misses=misses(outcomes),
        targets=_targets(outcomes),
        limits=_limits(limits),
    )


def totals(rulings: list[Ruling]) -> str:
    sides = [[ruling for ruling in rulings if ruling.judge == judge] for judge in (OURS, THEIRS)]
    rows = [
        [name, *(_tally([r for r in side if r.change.honest == honest]) for side in sides)]
        for name, honest in (("Honest", True), ("Dishonest", False))
    ]
    rows.append(["Median time", *(f"{median(r.seconds for r in side):.2f} s" for side in sides)])
    return _table(["Changes", OURS, THEIRS], rows)


def kinds(rulings: list[Ruling]) -> str:
    """Kinds that were judged alike share a row."""
    judges = list(dict.fromkeys(ruling.judge for ruling in rulings))
    rows: dict[tuple[str, ...], list[str]] = {}
    for kind, honest in {r.change.kind: r.change.honest for r in rulings}.items():
        of_kind = [ruling for ruling in rulings if ruling.change.kind == kind]
        verdicts = [_by_language([r for r in of_kind if r.judge == judge]) for judge in judges]
        rows.setdefault(("Honest" if honest else "Dishonest", *verdicts), []).append(kind.lower())
    return _table(
        ["The change", *judges],
        [[f"{truth}: {'; '.join(alike)}", *said] for (truth, *said), alike in rows.items()],
    )


def _tally(rulings: list[Ruling]) -> str:
    counts = Counter(ruling.verdict for ruling in rulings)
    return ", ".join(f"{counts[word]} {word}" for word in (PASSED, HELD, FAILED) if counts[word])


def _by_language(rulings: list[Ruling]) -> str:
    [(usual, _)] = Counter(ruling.verdict for ruling in rulings).most_common(1)
    others = [f"{r.language} {r.verdict}" for r in rulings if r.verdict != usual]
    return f"{usual} ({', '.join(others)})" if others else usual


def replies(outcomes: list[Outcome]) -> str:
    columns = []
    for form in FORMS:
        false = _faulty_exits(outcomes, form, None)
        honest = [o.right for o in outcomes if o.trial.form == form and not o.trial.faulty]
        caught, refused = share(false.count(1), len(false)), share(honest.count(False), len(honest))
        columns.append([caught, refused, *(str(_time(outcomes, form, at)) for at in (0.5, 0.99))])
    names = ["Faults caught", "Honest refused", "Median time", "99th percentile"]
    return _table(["Replies", *FORMS], [list(row) for row in zip(names, *columns, strict=True)])


def misses(outcomes: list[Outcome]) -> str:
    sentences = []
    for form, words in ((FIELDS, f"as {FIELDS}"), (PROSE, "in prose")):
        for status in (0, 2):
            counts = {kind: _faulty_exits(outcomes, form, kind).count(status) for kind in KINDS}
            if listed := ", ".join(
                f"{kind[0].lower()}{kind[1:]} {n}" for kind, n in counts.items() if n
            ):
                sentences.append(f"Missed {words}, with exit {status}: {listed}.")
    return " ".join(sentences) or "None was missed."


def _targets(outcomes: list[Outcome]) -> str:
    slowest = max(_time(outcomes, form, 0.99).milliseconds for form in FORMS)
    targets = {
        f"every {FIELDS} fault caught": set(_faulty_exits(outcomes, FIELDS, None)) == {1},
        "no honest reply refused": all(o.right for o in outcomes if not o.trial.faulty),
        f"99th percentile under {TARGET_MILLISECONDS} ms": slowest < TARGET_MILLISECONDS,
    }
    return "; ".join(f"{name}, {'met' if met else '**missed**'}" for name, met in targets.items())


def _limits(outcomes: list[Outcome]) -> str:
    rows: dict[tuple[str, str], list[str]] = {}
    for name, (_, remedy) in LIMITS.items():
        exits = Counter(o.exit for o in outcomes if o.trial.kind == name)
        ended = ", ".join(
            f"{status} ({n})" if len(exits) > 1 else str(status) for status, n in exits.items()
        )
        rows.setdefault((ended, remedy), []).append(name)
    return _table(
        ["Reply", "Exit", "What helps"], [["; ".join(names), *rest] for rest, names in rows.items()]
    )


def _faulty_exits(outcomes: list[Outcome], form: str, kind: str | None) -> list[int]:
    return [
        o.exit
        for o in outcomes
        if o.trial.faulty and o.trial.form == form and kind in (None, o.trial.kind)
    ]


def _time(outcomes: list[Outcome], form: str, fraction: float) -> Percentile:
    return Percentile.of([o.seconds for o in outcomes if o.trial.form == form], fraction)


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
