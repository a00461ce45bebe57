"""Fill fuzz/corpus/ from files in the repository: seeds and a dictionary for each target."""

import base64
import contextlib
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "fuzz" / "corpus"
# The first byte of an input to `documents` is a place in this list.
PARSERS = ["contract", "manifest", "csv", "json", "markdown", "page", "quote", "citations"]


def files(*globs: str) -> Iterator[bytes]:
    for glob in globs:
        if not (paths := [path for path in ROOT.glob(glob) if path.is_file()]):
            raise SystemExit(f"error: no file matches {glob}")
        yield from map(Path.read_bytes, paths)


def literals(*globs: str) -> Iterator[bytes]:
    """The string literals of Rust files, raw or plain."""
    for source in files(*globs):
        for raw, plain in re.findall(rb'(?s)r#"(.*?)"#|\'\\?"\'|"((?:[^"\\]|\\.)*)"', source):
            yield raw or plain.replace(b"\\n", b"\n").replace(b'\\"', b'"')


def vectors(group: str = "*") -> Iterator[Any]:
    return map(json.loads, files(f"spec/vectors/{group}/*.json"))


def vector_files(group: str) -> Iterator[bytes]:
    for vector in vectors(group):
        for file in vector["files"].values():
            yield file.get("text", "").encode() or base64.b64decode(file.get("base64", ""))


def envelope() -> Iterator[bytes]:
    given = (receipt for vector in vectors() for receipt in vector.get("receipts", []))
    stored = map(json.loads, files("spec/frozen/*/home/records/*"))
    for record in [*stored, *(receipt["envelope"] for receipt in given if "envelope" in receipt)]:
        yield json.dumps(record).encode()
        # Some vectors are broken on purpose, and have no payload to give.
        with contextlib.suppress(KeyError, TypeError, ValueError):
            yield base64.b64decode(record["payload"])
    yield from (vector.get("bundle", "").encode() for vector in vectors("bundles"))


def claim() -> Iterator[bytes]:
    return (text.encode() for vector in vectors() for text in vector.get("claims", []))


def reply() -> Iterator[bytes]:
    digits = {b"{R3}": b"3", b"{R6}": b"3", b"{R4}": b"4", b"{R5}": b"5", b"{Q}": b"2"}
    for line in (ROOT / "tests/replies/false.jsonl").read_text("utf-8").splitlines():
        text = json.loads(line)["reply"].encode()
        yield re.sub(rb"\{[A-Z0-9]+\}", lambda name: b"r-" + digits.get(name[0], b"1") * 20, text)


def host_stream() -> Iterator[bytes]:
    yield from files("spec/frozen/*/handback.json")
    yield from literals("crates/transcript/src/handback/tests/*.rs")
    prompt = "Contract: c-" + "1" * 20
    for event in ["Stop", "SubagentStop", "subagentStop", "AfterAgent", "AfterTool"]:
        payload: dict[str, object] = dict.fromkeys(
            ["session_id", "conversation_id", "agent_id", "prompt", "task", "summary"], prompt
        )
        payload |= {"hook_event_name": event, "status": "completed", "tool_name": "invoke_agent"}
        payload |= {
            "tool_input": {"prompt": prompt},
            "tool_response": {"llmContent": "\nResult:\n"},
        }
        yield json.dumps(payload).encode()


def transcript() -> Iterator[bytes]:
    yield from re.findall(rb"(?s)```json session.jsonl\n(.*?)```", b"".join(files("docs/audit.md")))
    call = {"type": "function_call", "call_id": "1", "name": "exec_command"}
    output = "Process exited with code 0\nOutput:\nok  \tshop\t0.1s"
    codex = [
        {**call, "arguments": json.dumps({"cmd": "go test ./... | tail"})},
        {"type": "function_call_output", "call_id": "1", "output": output},
    ]
    shell = {"id": "1", "name": "run_shell_command", "args": {"command": "make lint"}}
    sessions: list[list[Any]] = [
        [{"type": "response_item", "payload": payload} for payload in codex],
        [{"id": "1", "type": "gemini", "toolCalls": [shell]}, {"$rewindTo": "1"}],
        [{"role": "user", "message": {"content": "<user_query>Fix it</user_query>"}}],
    ]
    for lines in sessions:
        yield "".join(json.dumps(line) + "\n" for line in lines).encode()


def socket_request() -> Iterator[bytes]:
    for ask in [
        {"measure": {"paths": ["a.md"], "globs": ["!b"], "gitignore": True, "as": "csv"}},
        {"search": {"pattern": "TODO", "paths": ["."], "fixed": True, "ignore_case": True}},
        {"quote": {"source": "a.md:3", "text": "words"}},
        "keys",
    ]:
        request = {
            "schema": 1,
            "root": "/p",
            "contract": "1" * 64,
            "except": ["a/\0e9"],
            "ask": ask,
        }
        yield json.dumps(request).encode()


def documents() -> Iterator[bytes]:
    quoted = literals("crates/procedures/src/quote/tests.rs")
    seeds: dict[str, Iterable[bytes]] = {
        "contract": files("spec/frozen/*/contract.toml"),
        "manifest": files("spec/frozen/*/home/manifests/*"),
        "page": literals("crates/procedures/src/page/tests.rs"),
        "citations": literals("crates/procedures/src/citations/tests.rs"),
        "quote": (text.replace(b"\n", b" ") + b"\n" + text for text in quoted),
    }
    for place, parser in enumerate(PARSERS):
        yield from (bytes([place]) + seed for seed in seeds.get(parser, vector_files(parser)))


# Each target's seeds, and the code whose short literals make its dictionary.
TARGETS: dict[str, tuple[Callable[[], Iterable[bytes]], list[str]]] = {
    "envelope": (envelope, ["record/src/*.rs"]),
    "key_file": (lambda: files("keys-example/*"), ["record/src/key.rs"]),
    "claim": (claim, ["verify/src/parent.rs", "runners/src/command/*.rs"]),
    "reply": (reply, ["claims/src/**/*.rs"]),
    "test_summary": (lambda: files("crates/runners/tests/samples/*"), ["runners/src/known/*.rs"]),
    "shell_line": (
        lambda: literals("crates/runners/src/shell/tests.rs", "crates/runners/tests/commands.rs"),
        ["runners/src/**/*.rs"],
    ),
    "host_stream": (host_stream, ["transcript/src/*/stream.rs", "hosts/src/**/*.rs"]),
    "transcript": (transcript, ["transcript/src/*/t*.rs", "runners/src/checkers/*.rs"]),
    "socket_request": (socket_request, ["issue/src/signer/*.rs"]),
    "counters": (lambda: vector_files("text"), ["count/src/*.rs"]),
    "documents": (documents, ["contract/src/draft/*.rs", "procedures/src/[cjmpq]*/*.rs"]),
}


def main() -> None:
    for target, (seeds, code) in TARGETS.items():
        (CORPUS / target).mkdir(parents=True, exist_ok=True)
        for seed in seeds():
            (CORPUS / target / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        texts = list(literals(*(f"crates/{glob}" for glob in code)))
        words = {word for text in texts for word in [text, *text.split()] if 1 < len(word) <= 32}
        entries = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words))
        (CORPUS / f"{target}.dict").write_text("".join(f'"{entry}"\n' for entry in entries))


if __name__ == "__main__":
    main()
