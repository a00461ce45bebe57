"""A fresh project and a fresh home for one scenario, and nothing of the caller's environment."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from claude import Claude
from codex import Codex
from driver import Driver, Json, put
from gemini import Gemini
from model import serve
from script import Script

HOST_SECONDS = 180
DRIVERS: dict[str, type[Driver]] = {"claude": Claude, "codex": Codex, "gemini": Gemini}
CHECKOUT = Path(__file__).resolve().parent.parent.parent

# An agent that hears nothing proves little unless the hook is known to have run.
RECORDER = """\
#!/bin/sh
[ "$1" = hook ] || exec {receipt} "$@"
call=$(mktemp {calls}/"$(date +%s%N)"-XXXX)
cat > "$call"
{receipt} "$@" < "$call" > "$call.answer"
cat "$call.answer"
"""


class Failed(Exception):
    """The scenario did not go as it should."""


@dataclass
class HookCall:
    event: Json
    answer: Json


class Stage:
    def __init__(self, folder: Path, receipt: Path, modules: Path, host: str) -> None:
        self.folder = folder
        self.host = host
        self.project = folder / "project"
        self.user_home = folder / "user"
        self.calls = folder / "hook-calls"
        self.programs, temporary = folder / "bin", folder / "tmp"
        for path in (self.project, self.user_home, self.calls, self.programs, temporary):
            path.mkdir(parents=True)
        paths = {"receipt": shlex.quote(str(receipt)), "calls": shlex.quote(str(self.calls))}
        put(self.programs / "receipt", RECORDER.format(**paths))
        (self.programs / "receipt").chmod(0o755)
        for name in ("node", "git"):
            (self.programs / name).symlink_to(shutil.which(name) or name)
        self.variables = {
            "HOME": str(self.user_home),
            "PATH": f"{self.programs}:/usr/bin:/bin",
            "TMPDIR": str(temporary),
        }
        self.driver = DRIVERS[host](modules, self.project, self.user_home)
        self.run("git", "init", "--quiet")

    def run(self, *argv: str, variables: dict[str, str] | None = None) -> str:
        done = subprocess.run(
            argv,
            cwd=self.project,
            env=self.variables | (variables or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )
        if done.returncode != 0:
            raise Failed(f"`{' '.join(argv)}` exited {done.returncode}: {done.stdout}{done.stderr}")
        return done.stdout

    def commit(self) -> None:
        self.run("git", "add", "--all")
        author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        self.run("git", *author, "commit", "--quiet", "--message", "Set up")

    def install_plugin(self) -> None:
        for command in self.driver.install_plugin(CHECKOUT):
            self.run(*command.argv, variables=command.variables)

    def converse(self, prompt: str, top: Script, subagent: Script | None = None) -> None:
        """Runs the host on `prompt` until it ends, with a model that plays the scripts."""
        with (
            serve(self.driver, top, subagent, self.folder / "model.jsonl") as model,
            (self.folder / "host.stdout").open("w") as stdout,
            (self.folder / "host.stderr").open("w") as stderr,
        ):
            launch = self.driver.prepare(model)
            with subprocess.Popen(
                launch.argv,
                cwd=self.project,
                env=self.variables | launch.variables,
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            ) as host:
                try:
                    host.communicate(prompt.encode(), timeout=HOST_SECONDS)
                except subprocess.TimeoutExpired:
                    raise Failed(f"the host was still running after {HOST_SECONDS} s") from None
                finally:
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(host.pid, signal.SIGKILL)
        if host.returncode != 0:
            raise Failed(f"the host exited {host.returncode}")

    def hook_calls(self) -> list[HookCall]:
        return [
            HookCall(json.loads(answer.with_suffix("").read_text()), json.loads(answer.read_text()))
            for answer in sorted(self.calls.glob("*.answer"))
        ]

    def host_output(self) -> str:
        return "".join((self.folder / f"host.{name}").read_text() for name in ("stdout", "stderr"))
