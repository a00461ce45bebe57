"""How many true quotations of real PDFs and pages `quote --from` refuses, and changed ones it takes.

The sentences come from other extractors: `pdftotext` for a PDF, and `w3m` for a page.
`pdftotext` at times drops a ligature or mixes two columns, so what `mutool` does not bear out is counted
apart, as "disputed".
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

WORD = re.compile(r"[(\"“‘']*([^\W\d_]+([-'’][^\W\d_]+)*|\d+([.,]\d+)*%?)[)\"”’',;:.]*")
NEGATION = re.compile(r" (not|never|no)(?= )")
AUXILIARY = re.compile(r"\b(is|are|was|were|can|will|may|must|should|does|has|have)(?= )")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, check=False).stdout.decode(errors="replace")


def extracted(source: Path) -> str:
    if source.suffix == ".pdf":
        return output_of("pdftotext", source, "-")
    return output_of("w3m", "-dump", "-cols", "10000", "-T", "text/html", "-O", "UTF-8", source)


def unwrapped(text: str) -> str:
    return " ".join(re.sub(r"-\s*", "", unicodedata.normalize("NFKC", text)).split())


def sentences(text: str, parting: str) -> Iterator[str]:
    """Whole sentences of 8 to 40 words and numbers, so not formulas, tables or garbled text."""
    for paragraph in re.split(parting, text):
        # The first of a paragraph may have a heading run into it, or be the end of another.
        for sentence in re.split(r"(?<=[a-z]{2}[.?!]) (?=[A-Z])", " ".join(paragraph.split()))[1:]:
            words = sentence.split()
            lone = sum(len(word) == 1 and word not in "aAI" for word in words)
            is_prose = all(WORD.fullmatch(word) for word in words) and lone <= 1
            if is_prose and 8 <= len(words) <= 40 and sentence.endswith("."):
                yield sentence


def other_word(sentence: str, chance: random.Random) -> str:
    words = sentence.split()
    at = chance.randrange(len(words))
    others = [word for word in words if word.isalpha() and word.lower() != words[at].lower()]
    return " ".join([*words[:at], chance.choice(others or ["plum"]), *words[at + 1 :]])


def other_digit(sentence: str, chance: random.Random) -> str:
    digits = [found.start() for found in re.finditer("[0-9]", sentence)]
    if not digits:
        return sentence
    at = chance.choice(digits)
    return f"{sentence[:at]}{(int(sentence[at]) + chance.randint(1, 9)) % 10}{sentence[at + 1 :]}"


def other_negation(sentence: str, _: random.Random) -> str:
    if NEGATION.search(sentence):
        return NEGATION.sub("", sentence, count=1)
    return AUXILIARY.sub(r"\1 not", sentence, count=1)


CHANGES: dict[str, Callable[[str, random.Random], str]] = {
    "word": other_word,
    "digit": other_digit,
    "negation": other_negation,
}


def letters(text: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", text).lower())


def quotations(source: Path, count: int, seed: int) -> Iterator[tuple[str, str]]:
    """Each kind and text. A change that happens to give other words of the source is left out."""
    text, chance = extracted(source), random.Random(f"{seed} {source.name}")
    whole = letters(text)
    found = sorted(set(sentences(text, r"\n\n|\f" if source.suffix == ".pdf" else r"\n")))
    is_pdf = source.suffix == ".pdf"
    second = unwrapped(output_of("mutool", "draw", "-F", "txt", source) if is_pdf else text)
    for sentence in chance.sample(found, min(count, len(found))):
        yield "true" if unwrapped(sentence) in second else "disputed", sentence
        for kind, change in CHANGES.items():
            changed = change(sentence, chance)
            if letters(changed) not in whole:
                yield kind, changed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path, help="holds the .pdf and .html files")
    parser.add_argument("--each", type=int, default=10, help="true quotations from each")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    sources = sorted(path for path in options.folder.iterdir() if path.suffix in (".pdf", ".html"))
    cases = [
        (source, kind, text)
        for source in sources
        for kind, text in quotations(source, options.each, options.seed)
    ]
    with (
        tempfile.TemporaryDirectory() as home,
        tempfile.NamedTemporaryFile("w", dir=options.folder, suffix=".md") as document,
    ):
        for source, _, text in cases:
            print(f"> {text}\n> — [source]({quote(source.name)})\n", file=document, flush=True)
        command = [options.binary.resolve(), "--json", "--home", home, "--root", options.folder]
        answer = subprocess.run(
            [*command, "quote", "--from", document.name], capture_output=True, check=False
        )
    citations = json.loads(answer.stdout)["citations"]

    outcomes: dict[tuple[str, str], Counter[str]] = {}
    for (source, kind, text), citation in zip(cases, citations, strict=True):
        outcomes.setdefault((source.suffix, kind), Counter())[citation["outcome"]] += 1
        if (citation["outcome"] == "verified") != (kind not in CHANGES):
            print(f"{citation['outcome']}, {kind}, {source.name}\n  {text}\n  {citation['notes']}")
    print(dict(Counter(source.suffix for source in {source for source, _, _ in cases})))
    for (suffix, kind), counts in sorted(outcomes.items()):
        print(suffix, kind, counts.total(), dict(counts))


if __name__ == "__main__":
    main()
