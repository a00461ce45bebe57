"""Claude Code, and the Messages API."""

import json
from pathlib import Path

from driver import (
    WRITER_PROMPT,
    Driver,
    Json,
    Launch,
    Request,
    after_last,
    fresh_id,
    named_events,
    put,
)
from script import DELEGATE, Delegate, Finish, Measure, Read, Shell, Step, Write

QUIET = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_TELEMETRY": "1",
    "DISABLE_AUTOUPDATER": "1",
}


class Claude(Driver):
    def command(self, *words: str) -> list[str]:
        return ["node", str(self.modules / "@anthropic-ai/claude-code/cli-wrapper.cjs"), *words]

    def install_plugin(self, checkout: Path) -> list[Launch]:
        self.has_plugin = True
        return [
            Launch(self.command("plugin", "marketplace", "add", str(checkout)), QUIET),
            Launch(self.command("plugin", "install", "receipt@receipt"), QUIET),
        ]

    def server(self) -> str:
        return "mcp__plugin_receipt_receipt" if self.has_plugin else "mcp__receipt"

    def prepare(self, model: str) -> Launch:
        trust = {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}
        put(self.user_home / ".claude.json", json.dumps(trust))
        put(
            self.user_home / ".claude/agents/writer.md",
            "---\nname: writer\ndescription: Writes reports\n"
            f"tools: Read, Write, mcp__receipt__measure\n---\n{WRITER_PROMPT}\n",
        )
        flags = [
            "-p",
            "--output-format",
            "stream-json",
            "--verbose",
            "--permission-mode",
            "acceptEdits",
        ]
        # A plugin cannot allow its own tools, as `init` does.
        allowed = "Bash" + (f",{self.server()}" if self.has_plugin else "")
        variables = {"ANTHROPIC_BASE_URL": model, "ANTHROPIC_API_KEY": "dummy", **QUIET}
        return Launch(self.command(*flags, "--allowedTools", allowed), variables)

    def is_turn(self, request: Request) -> bool:
        return request.path.split("?")[0] == "/v1/messages" and bool(request.body.get("tools"))

    def is_subagent(self, request: Request) -> bool:
        return DELEGATE not in json.dumps(request.body["messages"][0])

    def heard(self, request: Request) -> str:
        messages = request.body["messages"]
        return after_last(messages, [message["role"] == "assistant" for message in messages])

    def events(self, step: Step, request: Request, is_subagent: bool) -> str:
        block: Json
        if isinstance(step, Finish):
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": step.reply}
            stop_reason = "end_turn"
        else:
            name, arguments = tool_call(step, self.server())
            block = {"type": "tool_use", "id": fresh_id("toolu"), "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
            stop_reason = "tool_use"
        usage = {"input_tokens": 100, "output_tokens": 10}
        message = {
            "id": fresh_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": request.body["model"],
            "content": [],
            "usage": usage,
        }
        return named_events(
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
            {"type": "message_stop"},
        )


def tool_call(step: Step, server: str) -> tuple[str, Json]:
    match step:
        case Read(path):
            return "Read", {"file_path": path}
        case Shell(command):
            return "Bash", {"command": command}
        case Write(path, content):
            return "Write", {"file_path": path, "content": content}
        case Measure():
            return f"{server}__measure", step.arguments()
        case Delegate(_, brief, in_worktree):
            isolation = {"isolation": "worktree"} if in_worktree else {}
            task = {"description": "Write the report", "subagent_type": "writer", "prompt": brief}
            return "Agent", task | isolation
    raise ValueError(f"Claude Code has no tool for {step}")
