"""Drives the real Claude Code, Codex and Gemini CLIs against a scripted model.

The hosts are installed with npm into RECEIPT_AGENT_HOSTS (default: target/agent-hosts). Each
runs with an empty environment, a fresh home and a dummy key, and can reach only loopback.
"""

import argparse
import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import isolation
from scenario import SCENARIOS, Failed, play

HERE = Path(__file__).resolve().parent
# Not under /tmp, which Codex's sandbox lets an agent write, nor under this checkout, whose own
# settings and instructions the hosts would find by looking upwards.
STAGES = "/var/tmp"


def install(cache: Path) -> None:
    """Installs the pinned hosts, unless they are there. No install script runs: one could start a
    host outside the namespace."""
    manifest = HERE / "package.json"

    def is_installed(name: str, version: str) -> bool:
        found = cache / "node_modules" / name / "package.json"
        return found.exists() and json.loads(found.read_text())["version"] == version

    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "install.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        pinned = json.loads(manifest.read_text())["dependencies"]
        if not all(is_installed(name, version) for name, version in pinned.items()):
            shutil.copy(manifest, cache)
            flags = ["--ignore-scripts", "--no-audit", "--no-fund"]
            subprocess.run(["npm", "install", *flags], cwd=cache, check=True)


def passes(name: str, receipt: Path, cache: Path) -> bool:
    folder = Path(tempfile.mkdtemp(prefix=f"receipt-{name}-", dir=STAGES)).resolve()
    start = time.monotonic()
    try:
        play(SCENARIOS[name], receipt, cache / "node_modules", folder)
    except (Failed, subprocess.TimeoutExpired) as failure:
        print(f"FAILED {name}: {failure}\n  the project and the logs are in {folder}", flush=True)
        return False
    shutil.rmtree(folder)
    print(f"ok {name} ({time.monotonic() - start:.1f} s)", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("receipt", type=Path, help="the binary to test")
    parser.add_argument("scenarios", nargs="*", help=f"default: {' '.join(SCENARIOS)}")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    names: list[str] = arguments.scenarios or list(SCENARIOS)
    if unknown := [name for name in names if name not in SCENARIOS]:
        parser.error(f"no scenario {unknown[0]}; there are {', '.join(SCENARIOS)}")
    receipt: Path = arguments.receipt.resolve()
    if not receipt.is_file():
        parser.error(f"no file {receipt}; build it with `cargo build`")
    default_cache = HERE.parent.parent / "target/agent-hosts"
    cache = Path(os.environ.get("RECEIPT_AGENT_HOSTS") or default_cache).resolve()

    if not arguments.isolated:
        if not isolation.is_allowed():
            print("skipped: user and network namespaces are not allowed here")
            print("0 passed, 0 failed")
            return 0
        if missing := [name for name in ("git", "node", "npm") if not shutil.which(name)]:
            parser.error(f"{missing[0]} is not on PATH; the hosts need git and Node 20 or later")
        install(cache)
        again = [sys.executable, __file__, "--isolated", str(receipt), *names]
        return subprocess.run([*isolation.UNSHARE, *again], check=False).returncode

    isolation.bring_up_loopback()
    passed = sum(passes(name, receipt, cache) for name in names)
    print(f"{passed} passed, {len(names) - passed} failed")
    return 0 if passed == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
