"""What each verb costs on an everyday input, the two servers included."""

import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench import CONTRACT_ID, OUTPUT, RECEIPT_ID, REPLY, REPORT, REPORT_LINES, TASK, Bench
from figures import MIB, Budget, Row, Verb, duration, size
from timing import Job, Meter, Word, WrongResult

ROUNDS = 15


@contextmanager
def server(bench: Bench, *argv: Word) -> Iterator["subprocess.Popen[str]"]:
    pipe, environment = subprocess.PIPE, bench.untimed.environment
    with subprocess.Popen(
        argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def everyday(bench: Bench) -> Iterator[Row]:
    at, run = bench.project(), bench.untimed.run

    def row(work: str, on: str, job: Job) -> Verb:
        return Verb(f"`{work}`", on, *bench.time(ROUNDS, bench.afresh(at, job)))

    def verb(on: str, expect: str, *arguments: Word) -> Verb:
        return row(str(arguments[0]), on, lambda meter: meter.run(*at(*arguments), expect=expect))

    receipt = run(*at("measure", "report.md"), expect=RECEIPT_ID)[0]
    reply = bench.file(f"report.md has {REPORT_LINES} lines ({receipt}).")
    words = max(REPORT.splitlines(), key=len)
    yield verb("30 KB of Markdown", f"lines={REPORT_LINES} ", "measure", "report.md")
    yield verb("that file", "files_matched=1", "search", "history")
    yield verb("a line of that file", "verified", "quote", "report.md", words)
    yield verb("`true`", "passed=1", "run", "--", "true")
    yield verb("one receipt", "^verified", "verify", receipt)
    yield verb("a reply with a receipt and a count", "verified", "verify", "--reply", reply)
    yield verb("one output, one check", CONTRACT_ID, "dispatch", *TASK, "--check", "true")

    contract = bench.dispatch(at)
    at.do_the_work()
    yield verb("one output", "", "check", contract)
    yield verb("one output, a reply", "accepted", "accept", contract, "--reply", bench.file(REPLY))
    yield row("hook", "the same", bench.stop(at, contract))
    worker = ("--model", "none", "--", "cp", "report.md", OUTPUT)
    yield verb("a worker that copies a file", "accepted", "supervise", contract, *worker)
    yield verb("a few records", "", "report")
    yield verb("a few records", receipt, "log")
    yield verb("a few records", "", "export", "-o", bench.folder() / "bundle.jsonl")
    yield verb("a few records", "", "prune", "--older-than", "30d")
    yield verb("one receipt", "report.md", "show", receipt)
    yield verb("`new --ed25519`", "SHA256:", "key", "new", "--ed25519")
    yield verb("", "nonblank_lines", "metrics")
    yield verb("`bash`", "complete", "completions", "bash")

    def init(meter: Meter) -> None:
        run(*at("init", "claude", "--remove"))
        meter.run(*at("init", "claude"), expect="settings")

    yield row("init", "`claude`", init)
    trusted = {"projects": {str(at.root): {"hasTrustDialogAccepted": True}}}
    (bench.disk / ".claude.json").write_text(json.dumps(trusted))
    yield verb("`claude`", "shared", "doctor", "claude")

    signer, socket = bench.place(at.root), bench.tmpfs / "signer.sock"
    run(*signer("key", "new", "--ed25519"))
    with server(bench, *signer("serve", "--socket", socket)) as process:
        while not socket.exists() and process.poll() is None:
            time.sleep(0.01)

        def through_signer(meter: Meter) -> None:
            meter.environment = meter.environment | {"RECEIPT_SIGNER": str(socket)}
            meter.run(*at("measure", "report.md"), expect=f"lines={REPORT_LINES} ")

        yield row("serve", "a client's `measure` of 30 KB", through_signer)

    brief = run(*at("dispatch", *TASK, "--check", "pytest -q", "--json"), expect=r"(?s)\{.*\}")[0]
    count = len(json.loads(brief)["brief"].split())
    yield Budget("The brief of a contract with one output and one check", f"{count} words")


def mcp(bench: Bench) -> Iterator[Row]:
    at = bench.project(on_tmpfs=True)
    with server(bench, *at("mcp")) as process:
        requests, answers = process.stdin, process.stdout
        assert requests and answers

        def send(method: str, **fields: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=requests)
            requests.flush()

        def call(number: int) -> float:
            started = time.perf_counter()
            tool = {"name": "measure", "arguments": {"paths": ["report.md"]}}
            send("tools/call", id=number, params=tool)
            answer = answers.readline()
            took = time.perf_counter() - started
            if not re.search(rf'{RECEIPT_ID}.*"lines":{REPORT_LINES}\b', answer):
                raise WrongResult(f"the MCP server answered: {answer[:2000]}")
            return took

        def resident() -> int:
            status = Path(f"/proc/{process.pid}/status").read_text()
            return int(status.partition("VmRSS:")[2].split()[0]) << 10

        client = {"name": "bench", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        send("initialize", id=0, params=hello)
        answers.readline()
        send("notifications/initialized")
        times = [call(number) for number in range(1, 1001)]
        early = resident()
        times += [call(number) for number in range(1001, 10_001)]
        late = resident()

    median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    took = f"{duration(median)}; 99th percentile {duration(slow)}"
    yield Budget("An `mcp` call: `measure`, 30 KB, home on tmpfs", took)
    yield Budget(
        "Memory of `mcp` after 1,000 and 10,000 calls",
        f"{size(early)} → {size(late)}",
        "no growth (under 0.5 MiB)",
        late - early < MIB // 2,
    )
