"""The action's main step. It ends well whenever there is a signed decision, whichever that is."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from checkout import copy_files, copy_repository, fetch_submodules, find_base, git
from runner import Refused, annotate, as_code, log, set_output, summarise
from sandbox import USER, Sandbox

# GitHub shows no more of each level from one step.
MOST_ANNOTATIONS = 10


def given(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper()}", "").strip()


def lines_of(name: str) -> list[str]:
    return [line.strip() for line in given(name).splitlines() if line.strip()]


def read_event() -> tuple[str, str, str]:
    """The pull request's last commit, that of its target, and its description."""
    request = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()).get("pull_request")
    if not request:
        raise Refused("the event is not a pull request's; run the job `on: pull_request`")
    head, target = request["head"]["sha"], request["base"]["sha"]
    if not all(re.fullmatch("[0-9a-f]{40,64}", commit) for commit in (head, target)):
        raise Refused("the event does not name its commits")
    return head, target, request.get("body") or ""


def answer(printed: bytes) -> Any:
    result = json.loads(printed)
    if error := result.get("error"):
        raise Refused(f"{error['message']}\n{error['hint']}")
    return result


def outside(state: Path, *arguments: str) -> Any:
    """A verb that runs nothing of the pull request's."""
    command = [f"{state}/tools/receipt", "--json", "--home", f"{state}/records/home"]
    bare = {"PATH": os.environ["PATH"]}
    ended = subprocess.run(
        [*command, *arguments], cwd=state, env=bare, stdout=subprocess.PIPE, check=False
    )
    return answer(ended.stdout)


def require_confinement(sandbox: Sandbox) -> None:
    """Reviews an empty project. Were a check not confined, it could sign its own verdict."""
    probe = sandbox.state / "user/probe"
    probe.mkdir()
    git(probe, "init", "--quiet", "--template=")
    author = ("-c", "user.name=probe", "-c", "user.email=probe@invalid")
    git(probe, *author, "commit", "--quiet", "--allow-empty", "--no-gpg-sign", "-m", "probe")
    (probe / "new.txt").write_text("new\n")
    arguments = ["--root", f"{USER}/probe", "review", "--base", "HEAD", "--check", "true"]
    trial = answer(sandbox.receipt(arguments))["trial"]
    means = {run["confinement"]["by"] for check in trial for run in check["runs"]}
    if not means or "none" in means:
        raise Refused("a check cannot be kept from the key here: that takes Linux 6.2 or later")
    shutil.rmtree(probe)


def review(state: Path) -> Any:
    workspace = Path(os.environ["GITHUB_WORKSPACE"]).resolve()
    if given("network") not in ("true", "false"):
        raise Refused("`network` must be true or false")
    binary = Path(given("binary") or Path(os.environ["RUNNER_TEMP"], "receipt-build/bin/receipt"))
    for what, path in (("the action", Path(__file__)), ("`binary`", workspace / binary)):
        if path.resolve().is_relative_to(workspace):
            raise Refused(f"{what} is in the checkout, so the pull request would judge itself")
    head, target, description = read_event()
    base = find_base(workspace, head, target)
    fetch_submodules(workspace, git(workspace, "merge-base", base, "HEAD").strip())

    sandbox = Sandbox(state, workspace, workspace / binary, [*map(Path, lines_of("read"))])
    for folder in copy_files(workspace, state / "tree"):
        copy_repository(workspace / folder, state / "tree" / folder)
        sandbox.repositories.append(folder / ".git")
    shutil.copytree(state / "tree", state / "untouched", symlinks=True)
    outside(state, "key", "new", "--ed25519")
    require_confinement(sandbox)

    if given("setup"):
        sandbox.set_up(given("setup"))
    arguments = ["--root", ".", "review", "--base", base, "--format", "markdown"]
    arguments += [f"--check={check}" for check in lines_of("checks")]
    arguments += [f"--judged={given('judged')}"] if given("judged") else []
    arguments += ["--reply", "-", "--rendered"]
    reviewed = answer(sandbox.receipt(arguments, description, given("network") == "true"))

    # The set-up ran the pull request's code, which could have put other files up for review.
    [verdict] = outside(state, "--root", "untouched", "verify", reviewed["id"])["results"]
    if verdict["status"] != reviewed["decision"]:
        mend = "the set-up may write only files that the base's .gitignore ignores"
        raise Refused(f"the review is not of the pull request's files; {mend}\n{verdict['detail']}")
    return reviewed


def publish(state: Path, reviewed: Any) -> None:
    folder = state / "upload"
    folder.mkdir()
    outside(state, "export", reviewed["id"], "-o", str(folder / "acceptance.jsonl"))
    if not (folder / "acceptance.jsonl").is_file():
        raise Refused("the acceptance could not be exported")
    (folder / "verdict.md").write_text(reviewed["markdown"], encoding="utf-8")
    summarise(reviewed["markdown"])
    log(reviewed["markdown"])

    for ours, theirs in (("fail", "error"), ("unchecked", "warning")):
        found = [
            (it["code"], f"{it['message']}\n{it.get('output', '')}", it["path"])
            for it in reviewed["findings"]
            if it["level"] == ours
        ]
        if ours == "fail":
            found += [(it["status"], it["detail"], None) for it in reviewed["discrepancies"]]
        for title, message, file in found[:MOST_ANNOTATIONS]:
            annotate(theirs, f"receipt: {title}", message, file)

    set_output("acceptance", reviewed["id"])
    set_output("public-key", outside(state, "key", "export")["pem"].strip())
    set_output("folder", str(folder))
    set_output("decision", reviewed["decision"])


def main() -> int:
    try:
        state = Path(tempfile.mkdtemp(prefix="receipt-", dir=os.environ["RUNNER_TEMP"]))
        publish(state, review(state))
    except (Refused, OSError, ValueError) as error:
        annotate("error", "receipt: could not check", str(error))
        summarise(f"## ⚠️ receipt: could not check\n\n{as_code(str(error))}")
        set_output("decision", "undecided")
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
