"""Codex CLI, and the Responses API."""

import hashlib
import json
import re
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
from script import Delegate, Finish, Measure, Read, Shell, Step, Wait, Write


class Codex(Driver):
    parent_must_wait = True

    def command(self, *words: str) -> list[str]:
        return ["node", str(self.modules / "@openai/codex/bin/codex.js"), *words]

    def install_plugin(self, checkout: Path) -> list[Launch]:
        self.has_plugin = True
        return [
            Launch(self.command("plugin", "marketplace", "add", str(checkout)), {}),
            Launch(self.command("plugin", "add", "receipt@receipt"), {}),
        ]

    def prepare(self, model: str) -> Launch:
        folder = self.user_home / ".codex"
        own = self.project / ".codex/hooks.json"
        trusted = hook_trust(str(own), own) if own.exists() else ""
        for file in folder.glob("plugins/cache/receipt/receipt/*/hooks/hooks.json"):
            trusted += hook_trust("receipt@receipt:hooks/hooks.json", file)
        installed = (folder / "config.toml").read_text() if self.has_plugin else ""
        config = f"""\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
projects.{json.dumps(str(self.project))}.trust_level = "trusted"

[model_providers.mock]
name = "mock"
base_url = "{model}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[hooks.state]
{trusted}
{installed}
"""
        put(folder / "config.toml", config)
        put(
            folder / "agents/writer.toml",
            'name = "writer"\ndescription = "Writes reports"\n'
            f'developer_instructions = "{WRITER_PROMPT}"\n',
        )
        return Launch(self.command("exec", "--json"), {"MOCK_KEY": "dummy"})

    def is_turn(self, request: Request) -> bool:
        return request.path == "/v1/responses"

    def is_subagent(self, request: Request) -> bool:
        return "x-openai-subagent" in request.headers

    def heard(self, request: Request) -> str:
        items = request.body["input"]
        spoken = [
            i.get("role") == "assistant" or i.get("type", "").endswith("_call") for i in items
        ]
        return after_last(items, spoken)

    def events(self, step: Step, request: Request, is_subagent: bool) -> str:
        response = {"id": fresh_id("resp"), "model": request.body["model"]}
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        return named_events(
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item(step)},
            {"type": "response.completed", "response": response | {"usage": usage}},
        )


def hook_trust(source: str, file: Path) -> str:
    """What /hooks records. `doctor` looks for the same hashes, so this holds them to Codex's."""
    lines = ""
    for event, groups in json.loads(file.read_text())["hooks"].items():
        label = re.sub("(?<=.)(?=[A-Z])", "_", event).lower()
        identity = {"event_name": label, "hooks": [{"async": False, **groups[0]["hooks"][0]}]}
        text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        digest = hashlib.sha256(text.encode()).hexdigest()
        lines += f'{json.dumps(f"{source}:{label}:0:0")}.trusted_hash = "sha256:{digest}"\n'
    return lines


def item(step: Step) -> Json:
    match step:
        case Finish(reply):
            content = [{"type": "output_text", "text": reply}]
            return {
                "type": "message",
                "role": "assistant",
                "id": fresh_id("msg"),
                "content": content,
            }
        case Read(path):
            return tool_call("exec_command", {"cmd": f"cat {path}"})
        case Shell(command):
            return tool_call("exec_command", {"cmd": command})
        case Write(path, text):
            added = "".join(f"+{line}\n" for line in text.splitlines())
            patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"
            return tool_call("apply_patch", patch)
        case Measure():
            return tool_call("mcp__receipt__measure", step.arguments())
        case Delegate(contract, _, _):
            # The service encrypts the brief, so only the task's name can carry the contract.
            task = {"task_name": contract.replace("-", "_"), "agent_type": "writer"}
            return agent_call("spawn_agent", task | {"message": "ciphertext"})
        case Wait():
            return agent_call("wait_agent", {"timeout_ms": 120_000})


def tool_call(name: str, argument: object) -> Json:
    """The default model reaches its tools through JavaScript."""
    code = f"text(await tools.{name}({json.dumps(argument)}))"
    return {"type": "custom_tool_call", "call_id": fresh_id("call"), "name": "exec", "input": code}


def agent_call(name: str, arguments: Json) -> Json:
    return {
        "type": "function_call",
        "call_id": fresh_id("call"),
        "namespace": "collaboration",
        "name": name,
        "arguments": json.dumps(arguments),
    }
