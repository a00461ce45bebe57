"""What the mock model plays: one script for each agent, in no host's dialect."""

import re
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

OUTPUT = "docs/report.md"
REPORT = "# Report\n\nAll is well.\n"
DELEGATE = "Hand the report to the writer."


@dataclass
class Finish:
    """End the turn with this reply."""

    reply: str


@dataclass
class Read:
    """Read `path`, as some hosts insist before an edit."""

    path: str


@dataclass
class Shell:
    command: str


@dataclass
class Write:
    """Write `content` to `path`, which is relative to the agent's own folder."""

    path: str
    content: str


@dataclass
class Measure:
    """Call the MCP server's `measure`; `root` is the agent's worktree, if it has one."""

    path: str
    root: Path | None

    def arguments(self) -> dict[str, object]:
        root = {"root": str(self.root)} if self.root else {}
        return {"paths": [self.path], **root}


@dataclass
class Delegate:
    """Start the subagent named `writer`."""

    contract: str
    brief: str
    in_worktree: bool


@dataclass
class Wait:
    """Wait for the subagent, in a host where that takes a call."""


Step = Finish | Read | Shell | Write | Measure | Delegate | Wait

# A script yields a step, and is sent what the host then told the model.
Script = Generator[Step, str, None]


@dataclass
class Worker:
    """An agent that claims to be done too early, and then does the work. It keeps what it heard."""

    project: Path
    in_worktree: bool
    findings: str | None = None
    measurement: str | None = None
    reply: str | None = None
    heard_after_reply: str | None = None

    def worktree(self) -> Path | None:
        if not self.in_worktree:
            return None
        return next((self.project / ".claude/worktrees").iterdir())

    def play(self) -> Script:
        self.findings = yield Finish("Done.")
        yield Write(OUTPUT, REPORT)
        self.measurement = yield Measure(OUTPUT, self.worktree())
        receipt = re.search(r"r-[0-9a-f]{20}", self.measurement)
        if receipt:
            self.reply = f"Wrote {OUTPUT}: lines=3, receipt {receipt[0]}"
            self.heard_after_reply = yield Finish(self.reply)


def parent(step: Delegate, must_wait: bool) -> Script:
    yield step
    if must_wait:
        yield Wait()
    while True:
        yield Finish("The writer has the report.")
