"""Writes a contract as TOML, so that a task of any length and content goes by standard input."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any


def document(table: Mapping[str, Any]) -> str:
    return "\n".join(_pairs(table))


def _pairs(table: Mapping[str, Any]) -> list[str]:
    return [f"{_value(key)} = {_value(value)}" for key, value in table.items() if value is not None]


def _value(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return _value(os.fspath(value))
    if isinstance(value, (str, int, float)):
        # TOML reads JSON's scalars, but wants DEL escaped, and takes no escaped surrogate pair.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Mapping):
        return f"{{{', '.join(_pairs(value))}}}"
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return f"[{', '.join(map(_value, value))}]"
    raise TypeError(f"a contract cannot hold a {type(value).__name__}")
