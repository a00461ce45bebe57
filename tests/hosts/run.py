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
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

import contracts
import everyday
import isolation
from stage import CHECKOUT, Failed, Stage

HERE = Path(__file__).resolve().parent
# Not under /tmp, which Codex's sandbox lets an agent write, nor under this checkout, whose own
# settings and instructions the hosts would find by looking upwards.
STAGES = "/var/tmp"
# Each name starts with its host's.
SCENARIOS = contracts.SCENARIOS | everyday.SCENARIOS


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
        SCENARIOS[name](Stage(folder, receipt, cache / "node_modules", name.split("-")[0]))
    except (Failed, subprocess.TimeoutExpired) as failure:
        print(f"FAILED {name}: {failure}\n  the project and the logs are in {folder}", flush=True)
        return False
    shutil.rmtree(folder)
    print(f"ok {name} ({time.monotonic() - start:.1f} s)", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("receipt", type=Path, help="the binary to test")
    parser.add_argument("scenarios", nargs="*", help=f"names or globs: {' '.join(SCENARIOS)}")
    parser.add_argument("--jobs", type=int, default=2, help="how many hosts run at once")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    globs: list[str] = arguments.scenarios or ["*"]
    names = [name for name in SCENARIOS if any(fnmatch(name, glob) for glob in globs)]
    if unknown := [glob for glob in globs if not any(fnmatch(name, glob) for name in names)]:
        parser.error(f"no scenario {unknown[0]}; there are {', '.join(SCENARIOS)}")
    receipt: Path = arguments.receipt.resolve()
    if not receipt.is_file():
        parser.error(f"no file {receipt}; build it with `cargo build`")
    default_cache = CHECKOUT / "target/agent-hosts"
    cache = Path(os.environ.get("RECEIPT_AGENT_HOSTS") or default_cache).resolve()

    if not arguments.isolated:
        if not isolation.is_allowed():
            print("skipped: user, mount and network namespaces are not allowed here")
            print("0 passed, 0 failed")
            return 0
        if missing := [name for name in ("git", "make", "node", "npm") if not shutil.which(name)]:
            parser.error(
                f"{missing[0]} is not on PATH; the hosts need git, make and Node 20 or later"
            )
        install(cache)
        again = [sys.executable, __file__, *sys.argv[1:], "--isolated"]
        return subprocess.run([*isolation.UNSHARE, *again], check=False).returncode

    isolation.bring_up_loopback()
    isolation.replace_tmp([CHECKOUT, cache, receipt])
    with ThreadPoolExecutor(arguments.jobs) as pool:
        passed = sum(pool.map(lambda name: passes(name, receipt, cache), names))
    print(f"{passed} passed, {len(names) - passed} failed")
    return 0 if passed == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
