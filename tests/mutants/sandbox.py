"""Confines mutated code: loopback alone, a cap on memory, and nothing writable but its `/tmp`."""

import os
import subprocess
from pathlib import Path

from state import TREE, WORK

MEMORY = 4 << 30


def confined(tmp: Path, *command: str, cwd: Path = TREE, writable: bool = True) -> list[str]:
    """`command`, with `tmp` as its `/tmp`. Whatever it starts ends with it."""
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": "/tmp",
        "LANG": "C.UTF-8",
        "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
    }
    return [
        *("prlimit", f"--data={MEMORY}", f"--fsize={MEMORY}", "--core=0"),
        *("bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--clearenv"),
        *(word for pair in environment.items() for word in ("--setenv", *pair)),
        *("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run"),
        *("--bind" if writable else "--ro-bind", str(tmp), "/tmp"),
        *("--ro-bind", str(WORK), str(WORK), "--chdir", str(cwd)),
        *command,
    ]


def remove(folder: Path) -> None:
    """A test that was cut short may have left folders that cannot be entered."""
    if folder.exists():
        subprocess.run(["chmod", "-R", "u+rwX", folder], check=True)
        subprocess.run(["rm", "-rf", folder], check=True)
