"""Finds a pull request's base, and copies its checkout without what a job may have left there."""

import os
import shutil
import subprocess
from pathlib import Path

from runner import Refused

SUBMODULE = "160000"


def git(folder: Path, *arguments: str) -> str:
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    ended = subprocess.run(
        ["git", *arguments], cwd=folder, env=environment, capture_output=True, check=False
    )
    if ended.returncode != 0:
        raise Refused(f"git {arguments[0]} failed: {os.fsdecode(ended.stderr)}")
    return os.fsdecode(ended.stdout)


def succeeds(folder: Path, *arguments: str) -> bool:
    try:
        git(folder, *arguments)
    except Refused:
        return False
    return True


def find_base(workspace: Path, head: str, target: str) -> str:
    """The commit to judge against. `head` and `target` are the event's."""
    if not (workspace / ".git").exists():
        raise Refused("there is no checkout; run actions/checkout first")
    here = git(workspace, "rev-parse", "HEAD").strip()
    # The object names its parents even where a shallow clone has cut them off.
    header = git(workspace, "cat-file", "commit", here).split("\n\n")[0].split("\n")
    parents = [line.removeprefix("parent ") for line in header if line.startswith("parent ")]
    if here == head:
        base = target
    elif parents[1:] == [head]:
        # GitHub's merge commit. The event's own word for the target may be older than its parent.
        base = parents[0]
    else:
        raise Refused(f"the checkout is at {here}, which is neither {head} nor a merge of it")

    if git(workspace, "rev-parse", "--is-shallow-repository").strip() == "true":
        succeeds(workspace, "fetch", "--quiet", "--no-tags", "--unshallow", "origin", here)
    if not succeeds(workspace, "cat-file", "-e", base):
        succeeds(workspace, "fetch", "--quiet", "--no-tags", "origin", base)
    if not succeeds(workspace, "merge-base", base, here):
        raise Refused(f"the base {base} cannot be fetched; give actions/checkout `fetch-depth: 0`")
    return base


def fetch_submodules(folder: Path, commit: str) -> None:
    """A shallow submodule lacks the commit that the base has it at."""
    for entry in git(folder, "ls-tree", "-r", "-z", commit).split("\0")[:-1]:
        about, path = entry.split("\t", 1)
        mode, _, wanted = about.split(" ")
        inner = folder / path
        if mode != SUBMODULE or inner.is_symlink() or not (inner / ".git").exists():
            continue
        fetch = ("fetch", "--quiet", "--no-tags", "origin", wanted)
        if succeeds(inner, "cat-file", "-e", wanted) or succeeds(inner, *fetch):
            fetch_submodules(inner, wanted)


def copy_files(source: Path, copy: Path) -> list[Path]:
    """Copies the tracked files. Gives the top and each submodule, as paths from the top."""
    checkouts = [Path()]
    copy.mkdir(parents=True, exist_ok=True)
    for entry in git(source, "ls-files", "--stage", "-z").split("\0")[:-1]:
        path = Path(entry.split("\t", 1)[1])
        if entry.startswith(SUBMODULE):
            (copy / path).mkdir(parents=True)
            if (source / path / ".git").exists():
                checkouts += [path / inner for inner in copy_files(source / path, copy / path)]
        elif os.path.lexists(source / path):
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source / path, copy / path, follow_symlinks=False)
    return checkouts


def copy_repository(source: Path, copy: Path) -> None:
    """Objects and refs only. Credentials are in the settings, or are included from there."""
    hashed_by = git(source, "rev-parse", "--show-object-format").strip()
    git(copy, "init", "--quiet", "--template=", f"--object-format={hashed_by}")
    kept = source / git(source, "rev-parse", "--git-common-dir").strip()
    shutil.copytree(kept / "objects", copy / ".git/objects", dirs_exist_ok=True)
    if (kept / "shallow").exists():
        shutil.copy(kept / "shallow", copy / ".git")
    refs = git(source, "for-each-ref", "--format=%(objectname) %(refname)")
    (copy / ".git/packed-refs").write_bytes(os.fsencode(refs))
    (copy / ".git/HEAD").write_text(git(source, "rev-parse", "HEAD"))
    git(copy, "read-tree", "HEAD")
