"""Namespaces in which a host can reach the mock and nothing else, and has a /tmp of its own."""

import fcntl
import os
import socket
import struct
import subprocess
from pathlib import Path

# The user namespace lets an ordinary user make the other two.
UNSHARE = ["unshare", "--user", "--map-root-user", "--net", "--mount"]

SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1


def is_allowed() -> bool:
    try:
        trial = subprocess.run([*UNSHARE, "true"], capture_output=True, check=False)
    except FileNotFoundError:
        return False
    return trial.returncode == 0


def bring_up_loopback() -> None:
    """Refuses to go on in a namespace that has a route to anywhere."""
    with open("/proc/net/route") as table:
        if len(table.readlines()) > 1:
            raise SystemExit("error: this is not a fresh network namespace")
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def replace_tmp(needed: list[Path]) -> None:
    """Codex's sandbox can leave an empty /tmp/.git, which makes all of /tmp look like one project.
    Those of `needed` that are in /tmp stay in view."""
    tmp = Path("/tmp").resolve()
    kept = {path: os.open(path, os.O_PATH) for path in needed if tmp in path.parents}
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", tmp], check=True)
    for path, held in sorted(kept.items()):
        source = Path(f"/proc/{os.getpid()}/fd/{held}")
        if path.exists():
            continue
        (path if source.is_dir() else path.parent).mkdir(parents=True, exist_ok=True)
        path.touch()
        subprocess.run(["mount", "--no-canonicalize", "--rbind", source, path], check=True)
