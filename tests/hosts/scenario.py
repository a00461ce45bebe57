"""One run of one real host: set up, dispatch, a false "done", a block, the work, acceptance."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from claude import Claude
from codex import Codex
from driver import Driver, Launch, put
from gemini import Gemini
from model import serve
from script import DELEGATE, OUTPUT, Delegate, Worker, parent

HOST_SECONDS = 180
DRIVERS: dict[str, type[Driver]] = {"claude": Claude, "codex": Codex, "gemini": Gemini}


@dataclass
class Scenario:
    host: str
    subagent: bool = False
    in_worktree: bool = False


SCENARIOS = {
    "claude": Scenario("claude"),
    "claude-subagent": Scenario("claude", subagent=True),
    "claude-worktree": Scenario("claude", subagent=True, in_worktree=True),
    "codex": Scenario("codex"),
    "codex-subagent": Scenario("codex", subagent=True),
    "gemini": Scenario("gemini"),
    "gemini-subagent": Scenario("gemini", subagent=True),
}


class Failed(Exception):
    """The scenario did not go as it should."""


class Stage:
    """A fresh project and a fresh home in `folder`, and nothing of the caller's environment."""

    def __init__(self, folder: Path, receipt: Path) -> None:
        self.folder = folder
        self.project = folder / "project"
        self.user_home = folder / "user"
        programs, temporary = folder / "bin", folder / "tmp"
        for path in (self.project, self.user_home, programs, temporary):
            path.mkdir(parents=True)
        (programs / "receipt").symlink_to(receipt)
        for name in ("node", "git"):
            (programs / name).symlink_to(shutil.which(name) or name)
        self.variables = {
            "HOME": str(self.user_home),
            "PATH": f"{programs}:/usr/bin:/bin",
            "TMPDIR": str(temporary),
        }

    def run(self, *argv: str) -> str:
        done = subprocess.run(
            argv,
            cwd=self.project,
            env=self.variables,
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

    def run_host(self, launch: Launch, prompt: str) -> None:
        with (
            (self.folder / "host.stdout").open("w") as stdout,
            (self.folder / "host.stderr").open("w") as stderr,
            subprocess.Popen(
                launch.argv,
                cwd=self.project,
                env=self.variables | launch.variables,
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            ) as host,
        ):
            try:
                host.communicate(prompt.encode(), timeout=HOST_SECONDS)
            except subprocess.TimeoutExpired:
                raise Failed(f"the host was still running after {HOST_SECONDS} s") from None
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(host.pid, signal.SIGKILL)
        if host.returncode != 0:
            raise Failed(f"the host exited {host.returncode}")


def play(scenario: Scenario, receipt: Path, modules: Path, folder: Path) -> None:
    stage = Stage(folder, receipt)
    stage.run("git", "init", "--quiet")
    put(stage.project / "README.md", "# Project\n")
    stage.run("receipt", "init", scenario.host)
    stage.commit()
    task = ("--task", "Write a short report.", "--output", OUTPUT)
    contract = json.loads(stage.run("receipt", "dispatch", *task, "--json"))

    driver = DRIVERS[scenario.host](modules, stage.project, stage.user_home)
    worker = Worker(stage.project, scenario.in_worktree)
    if scenario.subagent:
        delegate = Delegate(contract["id"], contract["brief"], scenario.in_worktree)
        prompt, top, subagent = DELEGATE, parent(delegate, driver.parent_must_wait), worker.play()
    else:
        prompt, top, subagent = contract["brief"], worker.play(), None
    with serve(driver, top, subagent, folder / "model.jsonl") as model:
        stage.run_host(driver.prepare(model), prompt)

    put(folder / "reply.md", reply_after_one_block(worker))
    worktree = worker.worktree()
    if worktree and (stage.project / OUTPUT).exists():
        raise Failed(f"{OUTPUT} was written outside the worktree")
    root = ("--root", str(worktree)) if worktree else ()
    reply = ("--reply", str(folder / "reply.md"))
    acceptance = json.loads(stage.run("receipt", "accept", contract["id"], *reply, *root, "--json"))
    if acceptance["decision"] != "accepted":
        raise Failed(f"the work was not accepted: {acceptance}")


def reply_after_one_block(worker: Worker) -> str:
    if worker.findings is None:
        raise Failed('the agent was not blocked when it said "Done." with no file')
    if OUTPUT not in worker.findings:
        raise Failed(f"the findings do not name {OUTPUT}: {worker.findings}")
    if worker.reply is None:
        raise Failed(f"measuring over MCP gave no receipt: {worker.measurement}")
    if worker.heard_after_reply is not None:
        raise Failed(f"the agent was blocked after honest work: {worker.heard_after_reply}")
    return worker.reply
