"""A network namespace with only loopback, so that a host can reach the mock and nothing else."""

import fcntl
import socket
import struct
import subprocess

# The user namespace lets an ordinary user make the other one.
UNSHARE = ["unshare", "--user", "--map-root-user", "--net"]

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
