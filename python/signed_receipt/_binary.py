"""Finds the binary, runs one verb, and tells its answer from its error."""

from __future__ import annotations

import json
import logging
import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any, TypedDict, Union, overload

StrPath = Union[str, "os.PathLike[str]"]

_SITE = Path(__file__).resolve().parent.parent
_SECONDS_TO_END = 10
_LOG = logging.getLogger("signed_receipt")


class Options(TypedDict, total=False):
    """What every verb takes."""

    root: StrPath | None
    """The project or worktree. Paths of its files start there; others, at the current folder."""
    home: StrPath | None
    """Where keys and records are kept."""
    key: StrPath | None
    """Sign with, or trust, this key alone."""
    env: Mapping[str, str] | None
    """The whole environment of the binary and of its checks, in place of this process's."""
    timeout: float | None
    """Seconds after which the binary and its checks are ended."""


class ReceiptError(Exception):
    """Nothing was decided. `code` is stable; `message` and `hint` may be reworded."""

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code, self.message, self.hint = code, message, hint

    def __str__(self) -> str:
        return f"{self.code}: {self.message}\nhint: {self.hint}"


@lru_cache(maxsize=None)
def binary() -> Path:
    """The `receipt` that came in this package's wheel; in a source tree, the one on `PATH`."""
    wheel = next(iter(metadata.distributions(name="signed_receipt", path=[str(_SITE)])), None)
    if wheel is None:
        places = [shutil.which("receipt")]
    else:
        # `pip install --target` moves scripts to bin/, and leaves their old place on record.
        recorded = [str(file) for file in wheel.files or () if file.name == "receipt"]
        places = [str(_SITE / place) for place in ("bin/receipt", *recorded)]
    for place in places:
        if place and os.path.isfile(place):
            return Path(os.path.abspath(place))
    raise ReceiptError(
        "cannot-start", "the `receipt` binary is not there", "install the signed-receipt wheel anew"
    )


@overload
def own(file: StrPath) -> str: ...
@overload
def own(file: StrPath | None) -> str | None: ...
def own(file: StrPath | None) -> str | None:
    """A file of the caller's, named so that no file of the worker's in the root can stand for it."""
    if file is None:
        return None
    if not os.fspath(file):
        raise ReceiptError("usage", "a path is empty", "give a path, or None")
    return str(Path(file).absolute())


def flags(values: Mapping[str, object]) -> list[str]:
    """Each value is joined to its flag, so that none can be read as another flag."""
    words = []
    for name, given in values.items():
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                words.append(f"--{name}")
            elif value is not None and value is not False:
                words.append(f"--{name}={value}")
    return words


def run(
    verb: str,
    named: Mapping[str, object],
    operands: Iterable[StrPath] = (),
    stdin: str | None = None,
    /,
    *,
    root: StrPath | None = None,
    home: StrPath | None = None,
    key: StrPath | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> tuple[int, dict[str, Any]]:
    """The exit status, and the object that was printed."""
    folder = own(root)
    if folder and not os.path.isdir(folder):
        raise ReceiptError("bad-root", f"{folder} is no folder", "give the project as `root`")
    named = {"json": True, "root": folder, "home": own(home), "key": own(key), **named}
    try:
        process = subprocess.Popen(
            [binary(), verb, *flags(named), "--", *operands],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=env,
        )
    except ValueError as error:
        hint = "a name, path or command can hold no NUL and no lone surrogate"
        raise ReceiptError("usage", f"an argument cannot be passed: {error}", hint) from error
    except OSError as error:
        hint = "check the installation, and that no argument is longer than the system allows"
        raise ReceiptError("cannot-start", f"receipt did not start: {error}", hint) from error
    with process:
        try:
            printed, said = process.communicate((stdin or "").encode(errors="replace"), timeout)
        except subprocess.TimeoutExpired:
            message = f"receipt {verb} had not ended after {timeout} s"
            raise ReceiptError("timeout", message, "give a longer `timeout`, or none") from None
        finally:
            _end(process)
    return process.returncode, _answer(process.returncode, printed, said.decode(errors="replace"))


def _end(process: subprocess.Popen[bytes]) -> None:
    """Asks first: a binary that is killed cannot end the checks that it started."""
    process.terminate()
    try:
        process.wait(_SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        process.kill()


def _answer(status: int, printed: bytes, said: str) -> dict[str, Any]:
    if status < 0:
        raise ReceiptError("interrupted", f"receipt was ended by signal {-status}", "call it again")
    try:
        answer = json.loads(printed)
    except ValueError:
        answer = None
    if status > 2 or not isinstance(answer, dict) or answer.get("schema") != 1:
        raise misread(f"exit {status}, {said.strip()[-500:] or 'no answer of schema 1'}")
    for line in said.splitlines():
        if line.startswith("warning: "):
            _LOG.warning("%s", line.partition(" ")[2])
    if "error" in answer:
        raise ReceiptError(*(answer["error"][field] for field in ("code", "message", "hint")))
    return answer


def misread(why: str) -> ReceiptError:
    hint = f"check that {binary()} is of the same release as this package"
    return ReceiptError("internal", f"receipt's answer cannot be read: {why}", hint)
