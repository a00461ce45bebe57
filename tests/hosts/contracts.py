"""An agent under a contract: dispatch, a false "done", a block, the work, acceptance."""

import json
from collections.abc import Callable
from functools import partial

from driver import put
from script import DELEGATE, OUTPUT, Delegate, Worker, parent
from stage import DRIVERS, Failed, Stage


def play(
    stage: Stage,
    subagent: bool = False,
    in_worktree: bool = False,
    by_plugin: bool = False,
) -> None:
    put(stage.project / "README.md", "# Project\n")
    if by_plugin:
        stage.install_plugin()
    else:
        stage.run("receipt", "init", stage.host)
    stage.commit()
    task = ("--task", "Write a short report.", "--output", OUTPUT)
    contract = json.loads(stage.run("receipt", "dispatch", *task, "--json"))

    worker = Worker(stage.project, in_worktree)
    if subagent:
        delegate = Delegate(contract["id"], contract["brief"], in_worktree)
        stage.converse(DELEGATE, parent(delegate, stage.driver.parent_must_wait), worker.play())
    else:
        stage.converse(contract["brief"], worker.play())

    put(stage.folder / "reply.md", reply_after_one_block(worker))
    worktree = worker.worktree()
    if worktree and (stage.project / OUTPUT).exists():
        raise Failed(f"{OUTPUT} was written outside the worktree")
    root = ("--root", str(worktree)) if worktree else ()
    reply = ("--reply", str(stage.folder / "reply.md"))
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


SCENARIOS: dict[str, Callable[[Stage], None]] = {
    **{f"{host}-contract": play for host in DRIVERS},
    **{f"{host}-contract-subagent": partial(play, subagent=True) for host in DRIVERS},
    **{f"{host}-contract-plugin": partial(play, by_plugin=True) for host in DRIVERS},
    "claude-contract-worktree": partial(play, subagent=True, in_worktree=True),
}
