"""Gemini CLI, and the `streamGenerateContent` API."""

import json
from pathlib import Path

from driver import WRITER_PROMPT, Driver, Json, Launch, Request, after_last, put
from script import Delegate, Finish, Measure, Read, Shell, Step, Write


class Gemini(Driver):
    stop_event = "AfterAgent"

    def command(self, *words: str) -> list[str]:
        return ["node", str(self.modules / "@google/gemini-cli/bundle/gemini.js"), *words]

    def install_plugin(self, checkout: Path) -> list[Launch]:
        self.has_plugin = True
        source = str(checkout / "plugins/gemini")
        # These two answer the questions that it would ask at a terminal.
        command = self.command("extensions", "install", source, "--consent")
        return [Launch(command, {"GEMINI_CLI_TRUST_WORKSPACE": "true"})]

    def prepare(self, model: str) -> Launch:
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        folder = self.user_home / ".gemini"
        put(folder / "settings.json", json.dumps(settings))
        put(folder / "trustedFolders.json", json.dumps({str(self.project): "TRUST_FOLDER"}))
        put(
            folder / "agents/writer.md",
            "---\nname: writer\ndescription: Writes reports\n"
            f"tools: [read_file, write_file, mcp_receipt_measure]\n---\n{WRITER_PROMPT}\n",
        )
        flags = "-m gemini-2.5-pro -o stream-json --approval-mode auto_edit"
        # An extension cannot allow its own tools, as `init` does.
        flags += " --allowed-tools run_shell_command" + ",mcp_receipt_measure" * self.has_plugin
        variables = {"GOOGLE_GEMINI_BASE_URL": model, "GEMINI_API_KEY": "dummy"}
        return Launch(self.command(*flags.split()), variables)

    def is_turn(self, request: Request) -> bool:
        return ":streamGenerateContent" in request.path

    def is_subagent(self, request: Request) -> bool:
        return WRITER_PROMPT in json.dumps(request.body["systemInstruction"])

    def heard(self, request: Request) -> str:
        contents = request.body["contents"]
        return after_last(contents, [content["role"] == "model" for content in contents])

    def events(self, step: Step, request: Request, is_subagent: bool) -> str:
        content = {"role": "model", "parts": [part(step, is_subagent)]}
        usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110}
        chunk = {
            "candidates": [{"content": content, "finishReason": "STOP"}],
            "usageMetadata": usage,
        }
        return f"data: {json.dumps(chunk)}\n\n"


def part(step: Step, is_subagent: bool) -> Json:
    match step:
        case Finish(reply):
            return call("complete_task", {"result": reply}) if is_subagent else {"text": reply}
        case Read(path):
            return call("read_file", {"file_path": path})
        case Shell(command):
            return call("run_shell_command", {"command": command})
        case Write(path, content):
            return call("write_file", {"file_path": path, "content": content})
        case Measure():
            return call("mcp_receipt_measure", step.arguments())
        case Delegate(_, brief, _):
            return call("invoke_agent", {"agent_name": "writer", "prompt": brief})
    raise ValueError(f"Gemini CLI has no tool for {step}")


def call(name: str, args: Json) -> Json:
    return {"functionCall": {"name": name, "args": args}}
