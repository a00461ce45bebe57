"""A document of 1,000 citations, beside measuring the files that it cites."""

import random
import textwrap
from collections.abc import Iterator

from bench import Bench
from corpus import ENGLISH, prose
from figures import Budget, Row, duration

CITATIONS = 1000
ALLOWANCE = 0.1


def citing(bench: Bench, files: int, kilobytes: int) -> Row:
    at, chance = bench.place(bench.folder()), random.Random(files)
    words = [word for word in prose(ENGLISH, 30_000).split() if word.isalpha()]
    names = [f"source-{number}.txt" for number in range(files)]
    document: list[str] = []
    for name in names:
        lines: list[str] = []
        while len(lines) < kilobytes * 14:
            lines += [*textwrap.wrap(" ".join(chance.choices(words, k=120)) + ".", 80), ""]
        (at.root / name).write_text("\n".join(lines))
        for number in range(CITATIONS // files):
            # A paragraph's first two lines, which no negation stands before.
            first = lines.index("", chance.randrange(len(lines) - 40)) + 1
            said, place = f"{lines[first]} {lines[first + 1]}", f"{name}:{first + 1}"
            forms = (f"See {place}.", f'"{said}" ({place})', f"> {said}\n> — [source]({name})")
            document.append(forms[(number + len(document) // 10) % len(forms)])
    (at.root / "report.md").write_text("\n\n".join(document))

    cited, measured = bench.time(
        7,
        lambda meter: meter.run(
            *at("quote", "--from", "report.md"), expect=f"verified={CITATIONS} "
        ),
        lambda meter: meter.run(*at("measure", *names), expect=f"files={files} "),
    )
    limit = 2 * measured.wall + ALLOWANCE
    return Budget(
        f"`quote --from`: {CITATIONS:,} citations of {files:,} files of {kilobytes:,} KB",
        f"{duration(cited.wall)}; `measure` takes {duration(measured.wall)}",
        f"twice that, plus {duration(ALLOWANCE)}",
        cited.wall <= limit,
    )


def citations(bench: Bench) -> Iterator[Row]:
    for files, kilobytes in ((100, 30), (1000, 30), (10, 2000)):
        yield citing(bench, files, kilobytes)
