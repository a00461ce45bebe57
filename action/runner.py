"""Speaks to GitHub's runner. A pull request's text is never read there as a command."""

import os
import re
import secrets
import textwrap


class Refused(Exception):
    """Why there is no decision, and what to do about it."""


def inert(line: str) -> str:
    """One line with no control character, and without the old form of command, which counts anywhere."""
    spelled = re.sub("[\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029]", lambda it: ascii(it[0])[1:-1], line)
    return spelled.replace("##[", "## [")


def log(text: str) -> None:
    """A line that starts with `::` is a command, even after white space."""
    for line in text.splitlines():
        print(f"| {inert(line)}", flush=True)


def annotate(level: str, title: str, message: str, file: str | None = None) -> None:
    def value(text: str) -> str:
        return inert(text).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")

    where = f",file={value(file)}" if file else ""
    lines = (inert(line).replace("%", "%25") for line in message[:4000].splitlines())
    print(f"::{level} title={value(title)}{where}::{'%0A'.join(lines)}", flush=True)


def set_output(name: str, value: str) -> None:
    end = secrets.token_hex(16)
    append("GITHUB_OUTPUT", f"{name}<<{end}\n{value}\n{end}\n")


def summarise(markdown: str) -> None:
    append("GITHUB_STEP_SUMMARY", markdown)


def as_code(text: str) -> str:
    """An indented block, which no text can close."""
    return textwrap.indent("".join(f"{inert(line)}\n" for line in text[:4000].splitlines()), "    ")


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8", errors="replace") as file:
        file.write(text)
