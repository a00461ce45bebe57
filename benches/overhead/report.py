"""The rows as a Markdown page."""

import os
import platform
import re
from pathlib import Path
from string import Template

from figures import MIB, Budget, Comparison, Growth, Refusal, Row, Verb
from limits import MEMORY_CAP, SECONDS_CAP

TABLES: dict[str, type[Row]] = {
    "comparisons": Comparison,
    "budgets": Budget,
    "verbs": Verb,
    "growth": Growth,
    "limits": Refusal,
}


def processor() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", facts)
    sha = "with" if re.search(r"\b(sha_ni|sha2)\b", facts) else "without"
    wide = "with" if "avx512_vbmi2" in facts else "without"
    cores = len(os.sched_getaffinity(0))
    model = name[1] if name else platform.machine()
    return f"{model}, {cores} cores, {sha} SHA instructions, {wide} AVX-512"


def line(cells: tuple[str, ...]) -> str:
    return f"| {' | '.join(cells)} |"


def table(kind: type[Row], rows: list[Row]) -> str:
    body = [row.cells() for row in rows if isinstance(row, kind)]
    return "\n".join(map(line, [kind.HEADER, ("---",) * len(kind.HEADER), *body]))


def page(rows: list[Row], versions: list[str], load: float) -> str:
    missed = sum(not row.met for row in rows)
    return Template(Path(__file__).with_name("page.md").read_text()).substitute(
        {name: table(kind, rows) for name, kind in TABLES.items()},
        summary=f"Missed targets, {missed} in all, are marked."
        if missed
        else "Every target is met.",
        processor=processor(),
        load=f"{load:.1f}",
        versions=", ".join(versions),
        memory_cap=f"{MEMORY_CAP // MIB} MiB",
        seconds_cap=SECONDS_CAP,
    )
