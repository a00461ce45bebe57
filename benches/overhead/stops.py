"""What the hook costs at a stop with no contract, late in a long session."""

import json
from collections.abc import Iterator

from bench import REPORT, Bench
from figures import Comparison, Row
from timing import Meter

SILENT = r"\A\{\}\s*\Z"


def line(role: str, content: object) -> str:
    return json.dumps({"type": role, "message": {"role": role, "content": content}}) + "\n"


def command(number: int, text: str, output: str) -> str:
    call = {"type": "tool_use", "id": f"t{number}", "name": "Bash", "input": {"command": text}}
    result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": output}
    return line("assistant", [call]) + line("user", [result])


def unchanged(bench: Bench) -> Iterator[Row]:
    at = bench.place(bench.corpus.tree(50_000))
    terms = at.root / "receipt.toml"
    terms.write_text('[[check]]\nrun = "true"\nkind = "lint"\n')
    try:
        bench.untimed.run(*at("init"), expect="approved: true")
    finally:
        terms.unlink()
    reads = (
        command(number, "cat report.md", REPORT) for number in range(50_000_000 // len(REPORT))
    )
    transcript = bench.file(line("user", "Look around.") + "".join(reads))
    event = {"session_id": "bench", "cwd": str(at.root), "transcript_path": str(transcript)}

    def hook(meter: Meter, expect: str, **fields: str) -> None:
        payload = bench.file(json.dumps(event | fields))
        meter.run(*at("hook", "claude"), stdin=payload, expect=expect)

    def stop(meter: Meter) -> None:
        # An agent that did something, so that the hook must look at the tree.
        with transcript.open("a") as file:
            file.write(command(transcript.stat().st_size, "ls", "report.md"))
        hook(
            meter, SILENT, hook_event_name="Stop", last_assistant_message="Nothing needs to change."
        )

    def status(meter: Meter) -> None:
        meter.run("git", "status", expect="On branch")

    def prompt(meter: Meter) -> None:
        stop(bench.untimed)
        hook(meter, SILENT, hook_event_name="UserPromptSubmit")

    hook(bench.untimed, SILENT, hook_event_name="SessionStart", source="startup")
    at_a_stop, at_a_prompt, peer = bench.time(21, stop, prompt, status)
    # The silence above means something only if this hook can speak.
    hook(bench.untimed, "block", hook_event_name="Stop", last_assistant_message="All tests pass.")
    work = "the everyday hook at a {}, nothing changed, 50,000 files, a 50 MB transcript"
    yield Comparison(work.format("stop"), "`git status`", 1.5, at_a_stop, peer)
    yield Comparison(work.format("prompt"), "`git status`", 1.5, at_a_prompt, peer)
