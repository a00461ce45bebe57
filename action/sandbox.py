"""Where a pull request's code runs.

It starts empty, and is given the system's programs and the job's tools to read, and a copy of the
checkout to write. So it has no variable, process or file of the runner's, whatever those may hold.
"""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from runner import Refused, log

# Not /opt, /run or /var, where runners keep credentials and services their sockets.
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/sys")
# Variables that name a folder of tools.
TOOLCHAINS = ("RUNNER_TOOL_CACHE", "RUSTUP_HOME", "JAVA_HOME", "GOROOT", "DOTNET_ROOT")
# Variables that name what the sandbox must not hold.
PRIVATE = (
    "HOME",
    "RUNNER_TEMP",
    "GITHUB_WORKSPACE",
    "GITHUB_EVENT_PATH",
    "GITHUB_ENV",
    "GITHUB_OUTPUT",
    "GITHUB_PATH",
    "GITHUB_STEP_SUMMARY",
)
TOOLS, USER, RECORDS = "/receipt/tools", "/receipt/user", "/receipt/records"
NO_NAMESPACES = "bubblewrap must be installed, and be allowed to make namespaces"


def private_within(folder: Path) -> str | None:
    """The name of a private place that `folder` holds."""
    places = ((name, Path(os.environ[name]).resolve()) for name in PRIVATE if name in os.environ)
    return next((name for name, place in places if place.is_relative_to(folder.resolve())), None)


def folders_in(variable: str) -> list[Path]:
    return [Path(it) for it in os.environ.get(variable, "").split(":") if it.startswith("/")]


class Sandbox:
    def __init__(self, state: Path, workspace: Path, binary: Path, more: Sequence[Path]) -> None:
        """Its folders are made in `state`. The copy in `state/tree` is seen at `workspace`."""
        self.state, self.workspace = state, workspace
        self.repositories: list[Path] = []
        for name in ("tools", "user", "tmp", "records"):
            (state / name).mkdir()
        shutil.copy(binary, state / "tools/receipt")
        # First on the path, so that `receipt` starts no namesake that the set-up has planted.
        for name in ("git", "bwrap"):
            found = shutil.which(name)
            if not found:
                raise Refused(NO_NAMESPACES if name == "bwrap" else "git is not installed")
            (state / "tools" / name).symlink_to(Path(found).resolve())

        needed = [*map(Path, SYSTEM), *more]
        for folder in needed:
            if held := private_within(folder):
                raise Refused(f"the sandbox would hold {held}, which is in {folder}")
        named = {"RUSTUP_HOME": str(Path.home() / ".rustup"), **os.environ}
        toolchains = {it: Path(named[it]) for it in TOOLCHAINS if named.get(it, "").startswith("/")}
        tools = [*toolchains.values(), *folders_in("PATH"), Path("/etc/resolv.conf").resolve()]
        self.readable: list[Path] = []
        for path in [*needed, *(it for it in tools if not private_within(it))]:
            if path.exists() and not self.shows(path) and not path.is_relative_to(workspace):
                self.readable.append(path)

        libraries = filter(self.shows, folders_in("LD_LIBRARY_PATH"))
        self.environment = {
            "PATH": ":".join(map(str, [TOOLS, *folders_in("PATH")])),
            "HOME": USER,
            "CI": "true",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_GLOBAL": "/dev/null",
            **{name: str(folder) for name, folder in toolchains.items() if self.shows(folder)},
        }
        if joined := ":".join(map(str, libraries)):
            self.environment["LD_LIBRARY_PATH"] = joined

    def shows(self, path: Path) -> bool:
        return any(path.is_relative_to(folder) for folder in self.readable)

    def command(self, program: Sequence[str], network: bool, with_records: bool) -> list[str]:
        tree = self.state / "tree"
        mounts: list[tuple[str, Path, Path | str]] = [
            ("--bind", self.state / "tmp", "/tmp"),
            *(("--ro-bind", folder, folder) for folder in self.readable),
            ("--ro-bind", self.state / "tools", TOOLS),
            ("--bind", self.state / "user", USER),
            ("--bind", tree, self.workspace),
            # The base is read from there.
            *(("--ro-bind", tree / it, self.workspace / it) for it in self.repositories),
        ]
        if with_records:
            mounts.append(("--bind", self.state / "records", RECORDS))
        return [
            str(self.state / "tools/bwrap"),
            *("--unshare-all", "--unshare-user", "--cap-drop", "ALL"),
            *(["--share-net"] if network else []),
            *("--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"),
            *(str(word) for mount in mounts for word in mount),
            *("--remount-ro", "/", "--chdir", str(self.workspace), "--"),
            *program,
        ]

    def set_up(self, script: str) -> None:
        command = self.command(["bash", "-euo", "pipefail", "-c", script], True, False)
        # bubblewrap itself gets the bare environment, since it can be read through /proc/1.
        with subprocess.Popen(
            command,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            while process.stdout and (line := process.stdout.readline(4096)):
                log(line.decode(errors="replace"))
        if process.returncode != 0:
            raise Refused(f"the set-up ended with status {process.returncode}")

    def receipt(self, arguments: Sequence[str], reply: str = "", network: bool = False) -> bytes:
        """The JSON that a verb prints. `receipt` itself keeps its checks from the records."""
        program = [f"{TOOLS}/receipt", "--json", "--home", f"{RECORDS}/home", *arguments]
        ended = subprocess.run(
            self.command(program, network, True),
            env=self.environment,
            input=reply.encode(errors="replace"),
            capture_output=True,
            check=False,
        )
        log(ended.stderr.decode(errors="replace"))
        if not ended.stdout:
            raise Refused(f"receipt gave no answer in the sandbox; {NO_NAMESPACES}")
        return ended.stdout
