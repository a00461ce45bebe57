"""Runs the command line on every vector, as `spec/vectors/README.md` describes."""

import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
KEYS = HERE.parent.parent / "keys-example"

Json = dict[str, Any]
VECTORS: dict[str, Json] = {
    f"{path.parent.name}/{path.stem}": json.loads(path.read_bytes())
    for path in sorted(HERE.parent.glob("vectors/*/*.json"))
}
ACCEPTANCES = {name: VECTORS.pop(name) for name in list(VECTORS) if name.startswith("acceptances/")}


def native(path: str) -> str:
    """Undoes the escapes of R14."""
    return os.fsdecode(re.sub(rb"\0(..)", lambda m: bytes([int(m[1], 16)]), path.encode()))


def write(path: Path, content: Json) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    if "symlink" in content:
        path.symlink_to(native(content["symlink"]))
    elif "base64" in content:
        path.write_bytes(base64.b64decode(content["base64"]))
    elif "envelope" in content:
        path.write_bytes(json.dumps(content["envelope"]).encode())
    else:
        path.write_bytes(content["text"].encode())
    return str(path)


def run(vector: Json) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        root, home, given = (Path(folder, name) for name in ("root", "home", "given"))
        root.mkdir()
        (home / "records").mkdir(parents=True)
        for path, content in vector["files"].items():
            write(root / native(path), content)
        for record_id, envelope in vector.get("store", {}).items():
            write(home / "records" / f"{record_id}.json", {"envelope": envelope})
        for key_id in vector.get("revoked", []):
            write(home / "revoked" / hashlib.sha256(key_id.encode()).hexdigest()[:32], {"text": ""})

        args = [f"--key={KEYS / vector['key']}", f"--home={home}"]
        args += [f"--claim={claim}" for claim in vector.get("claims", [])]
        for index, receipt in enumerate(vector["receipts"]):
            args.append(receipt["id"] if "id" in receipt else write(given / str(index), receipt))
        if vector.get("strict"):
            args.append("--strict")
        if "max_age_seconds" in vector:
            args.append(f"--max-age={vector['max_age_seconds']}")
        if "contract" in vector:
            args.append(f"--contract={vector['contract']}")
        for option in ("bundle", "reply"):
            if option in vector:
                args.append(f"--{option}={write(given / option, {'text': vector[option]})}")
        command = [sys.executable, "-B", str(HERE / "verify.py"), *args]
        return subprocess.run(
            command, cwd=root, capture_output=True, text=True, timeout=60, check=False
        )


def run_acceptance(vector: Json) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        root, bundle = Path(folder, "root"), Path(folder, "bundle")
        for path, content in vector["files"].items():
            write(root / native(path), content)
        write(bundle, {"text": "\n".join(map(json.dumps, vector["store"].values()))})
        command = [sys.executable, "-B", str(HERE / "acceptance.py"), f"--tree={root}"]
        command += [f"--key={KEYS / vector['key']}", str(bundle), vector["acceptance"]]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


def statuses(done: subprocess.CompletedProcess[str]) -> list[str]:
    return sorted(line.partition("\t")[0] for line in done.stdout.splitlines())


class Vectors(unittest.TestCase):
    def outcomes(self, text_only: bool) -> list[tuple[str, subprocess.CompletedProcess[str]]]:
        names = [name for name, vector in VECTORS.items() if (not vector["needs"]) == text_only]
        self.assertTrue(names, "no vectors were found")
        with ThreadPoolExecutor(4) as pool:
            return list(zip(names, pool.map(run, (VECTORS[name] for name in names)), strict=True))

    def test_text_only_vectors_get_their_verdicts(self) -> None:
        for name, done in self.outcomes(text_only=True):
            with self.subTest(name):
                expect = VECTORS[name]["expect"]
                self.assertNotIn("Traceback", done.stderr)
                self.assertEqual(
                    (done.returncode, statuses(done)),
                    (expect["exit"], sorted(expect["statuses"])),
                    done.stdout + done.stderr,
                )

    def test_other_vectors_get_their_exit_code_or_are_refused(self) -> None:
        for name, done in self.outcomes(text_only=False):
            with self.subTest(name):
                self.assertNotIn("Traceback", done.stderr)
                self.assertIn(done.returncode, (VECTORS[name]["expect"]["exit"], 2), done.stdout)

    def test_acceptances_get_their_verdicts(self) -> None:
        self.assertTrue(ACCEPTANCES, "no vectors were found")
        for name, vector in ACCEPTANCES.items():
            with self.subTest(name):
                done, expect = run_acceptance(vector), vector["expect"]
                self.assertEqual(
                    (done.returncode, statuses(done)),
                    (expect["exit"], expect["statuses"]),
                    done.stdout + done.stderr,
                )


if __name__ == "__main__":
    unittest.main()
