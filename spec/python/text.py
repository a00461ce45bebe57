"""The procedure `text`, version 1 (T1 to T7)."""

import re

DEFINITIONS = {
    "bytes": "length of the file in bytes",
    "newlines": "LF characters",
    "lines": "LF characters, plus one if text follows the last",
    "nonempty_lines": "lines that hold anything but their LF or CRLF",
    "nonblank_lines": "lines with a character that is not Unicode White_Space",
    "words": "maximal runs of characters that are not Unicode White_Space",
    "chars": "Unicode scalar values, with line breaks and without a leading BOM",
    "h2_lexical": "lines that are ## or start with ## and a space or tab, even in code",
}

# T5. Python's own `\s` and `str.split` also take U+001C to U+001F.
WORD = re.compile("[^\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+")


def encoding_of(data: bytes) -> str:
    """T1."""
    if data.startswith(b"\xff\xfe"):
        return "utf-16le"
    if data.startswith(b"\xfe\xff"):
        return "utf-16be"
    if 0 in data[:8000]:
        return "binary"
    return "utf-8-bom" if data.startswith(b"\xef\xbb\xbf") else "utf-8"


def decode(data: bytes, encoding: str) -> str:
    """The text (T3), with one character for each ill-formed byte or unit (T4)."""
    if encoding.startswith("utf-16"):
        odd = len(data) % 2
        text = data[: len(data) - odd].decode(encoding, "surrogatepass") + "\ufffd" * odd
    else:
        text = data.decode("utf-8", "surrogateescape")
    return text.removeprefix("\ufeff")


def measure(data: bytes, as_text: bool) -> tuple[str, dict[str, int]]:
    """The encoding and the metrics of a file."""
    encoding = encoding_of(data)
    if encoding == "binary" and not as_text:
        return encoding, {"bytes": len(data)}
    text = decode(data, encoding)
    *ended, last = text.split("\n")
    lines = [line.removesuffix("\r") for line in ended] + ([last] if last else [])
    return encoding, {
        "bytes": len(data),
        "newlines": len(ended),
        "lines": len(lines),
        "nonempty_lines": sum(1 for line in lines if line),
        "nonblank_lines": sum(1 for line in lines if WORD.search(line)),
        "words": sum(1 for _ in WORD.finditer(text)),
        "chars": len(text),
        "h2_lexical": sum(1 for line in lines if line[:3] in ("##", "## ", "##\t")),
    }
