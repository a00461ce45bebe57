"""Looks for replies that the reader refuses and a survivor passes. They still need a label."""

import json
import random
import re
from collections import defaultdict

from replies import CRASHED, EXPECT, of_the_reader, read_all, table
from state import Build

FEW = 3
NUMBER, ID, WORD = r"(?<![\w{])\d[\d,]*\b", r"\{[A-Z0-9_]+\}", r"\{\w+\}|\w[\w./'-]*\w|\S"


def vary(reply: str, other: str, chance: random.Random) -> str:
    def swap(pattern: str, new: str) -> str:
        if not (found := list(re.finditer(pattern, reply))):
            return reply
        old = chance.choice(found)
        return reply[: old.start()] + new.replace("\0", old[0]) + reply[old.end() :]

    def borrowed(pattern: str) -> str:
        return str(chance.choice(re.findall(pattern, other) or ["\0"]))

    def cut(text: str) -> int:
        return chance.choice([0, *(space.end() for space in re.finditer(r"\s+", text))])

    match chance.randrange(8):
        case 0 | 1:
            return swap(NUMBER, chance.choice([borrowed(NUMBER), "0", "1", "7", "\0" + "1"]))
        case 2:
            return swap(ID, borrowed(ID))
        case 3:
            return swap(f"(?:{WORD}) ?", "")
        case 4:
            return swap(WORD, borrowed(WORD))
        case 5:
            return swap(WORD, borrowed(WORD) + " \0")
        case 6:
            return reply[: cut(reply)] + other[cut(other) :]
        case _:
            return reply + chance.choice([" ", "\n", "\n\n"]) + other


def probe(build: Build, count: int, seed: int, jobs: int) -> None:
    """Prints one JSON row for each find, in the order of the survivors."""
    chance, known = random.Random(seed), [row["reply"] for row in table()]
    made = set()
    for reply in chance.choices(known, k=count):
        for _ in range(chance.randint(1, 3)):
            reply = vary(reply, chance.choice(known), chance)
        made.add(reply)
    variants = sorted(made - set(known), key=lambda reply: (len(reply), reply))
    live = of_the_reader(build, "survived")
    finds: dict[int, list[dict[str, str]]] = defaultdict(list)

    def take(place: int, original: int, codes: dict[int, int]) -> None:
        for id in (id for id, code in codes.items() if code == 0 and original != CRASHED):
            row = {"mutant": live[id].name, "reply": variants[place], "expect": EXPECT[original]}
            finds[id].append(row)
            if len(finds[id]) == FEW:
                del live[id]

    read_all(build, variants, live, jobs, take, only_if_refused=True)
    for id in sorted(finds):
        print(*(json.dumps(row, ensure_ascii=False) for row in finds[id]), sep="\n")
