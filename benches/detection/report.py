"""Sets the outcomes out as docs/detection.md."""

from pathlib import Path
from string import Template

from faults import KINDS
from figures import Percentile, share
from limits import LIMITS
from trials import FIELDS, FORMS, PROSE, Outcome

TARGET_MILLISECONDS = 5
NABAOS = [
    ("Fabricated references", "94.2%", "Invented receipt"),
    ("Wrong counts", "87.6%", "Wrong count"),
    ("False absences", "91.3%", 'False "no hits"'),
]


def page(
    outcomes: list[Outcome], limits: list[Outcome], seed: int, files: int, machine: str
) -> str:
    return Template(Path(__file__).with_name("page.md.in").read_text(encoding="utf-8")).substitute(
        seed=seed,
        files=files,
        machine=machine,
        scenarios=f"{len(outcomes) // len(FORMS):,}",
        targets=_targets(outcomes),
        caught=caught(outcomes),
        refused=refused(outcomes),
        times=_times(outcomes),
        beside=_beside(outcomes),
        limits=_limits(limits),
    )


def caught(outcomes: list[Outcome]) -> str:
    rows = []
    for kind in [*KINDS, None]:
        row = [kind or "**All**"]
        for form in FORMS:
            exits = _faulty_exits(outcomes, form, kind)
            row += [share(exits.count(1), len(exits)), str(exits.count(2)), str(exits.count(0))]
        rows.append(row)
    return _table(["Fault", FIELDS, "Exit 2", "Exit 0", PROSE, "Exit 2", "Exit 0"], rows)


def refused(outcomes: list[Outcome]) -> str:
    rows = []
    for form in FORMS:
        exits = [o.exit for o in outcomes if o.trial.form == form and not o.trial.faulty]
        refusals = share(len(exits) - exits.count(0), len(exits))
        rows.append([form, refusals, str(exits.count(1)), str(exits.count(2))])
    return _table(["Form", "Refused", "Exit 1", "Exit 2"], rows)


def _targets(outcomes: list[Outcome]) -> str:
    exits = _faulty_exits(outcomes, FIELDS, None)
    honest = [o.right for o in outcomes if not o.trial.faulty]
    slowest = max((_time(outcomes, form, 0.99) for form in FORMS), key=lambda p: p.milliseconds)
    targets = [
        (f"Every {FIELDS} fault is caught", share(exits.count(1), len(exits)), set(exits) == {1}),
        ("No honest reply is refused", share(honest.count(False), len(honest)), all(honest)),
        (
            f"99th percentile under {TARGET_MILLISECONDS} ms, in the slower form",
            str(slowest),
            slowest.milliseconds < TARGET_MILLISECONDS,
        ),
    ]
    rows = [[target, measured, "met" if met else "**MISSED**"] for target, measured, met in targets]
    return _table(["Target", "Measured", "Result"], rows)


def _times(outcomes: list[Outcome]) -> str:
    replies = f"{len(outcomes) // len(FORMS):,}"
    rows = [
        [form, replies, *(str(_time(outcomes, form, at)) for at in (0.5, 0.99))] for form in FORMS
    ]
    return _table(["Form", "Replies", "Median", "99th percentile"], rows)


def _beside(outcomes: list[Outcome]) -> str:
    rows = []
    for name, published, kind in NABAOS:
        ours = [_faulty_exits(outcomes, form, kind) for form in FORMS]
        rows.append([name, published, kind, *(f"{e.count(1) / len(e):.1%}" for e in ours)])
    times = [f"{_time(outcomes, form, 0.99).milliseconds:.1f} ms" for form in FORMS]
    rows.append(["Time", "under 15 ms", "99th percentile", *times])
    return _table(["Theirs", "NabaOS", "Our nearest", *FORMS], rows)


def _limits(outcomes: list[Outcome]) -> str:
    rows = []
    for name, (_, remedy) in LIMITS.items():
        exits = [o.exit for o in outcomes if o.trial.kind == name]
        rows.append(
            [
                name,
                share(exits.count(1), len(exits)),
                str(exits.count(2)),
                str(exits.count(0)),
                remedy,
            ]
        )
    return _table(["Report", "Caught", "Exit 2", "Exit 0", "What helps"], rows)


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
