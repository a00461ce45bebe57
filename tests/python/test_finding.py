"""The package takes the binary of its own wheel, wherever an installer has put the two."""

import shutil
import subprocess
import sys
from pathlib import Path

import signed_receipt
from project import Project


class Finding(Project):
    def found(self, *binaries: str, recorded: str = "") -> str:
        site = self.outside / "venv/lib/python/site-packages"
        shutil.copytree(Path(signed_receipt.__file__).parent, site / "signed_receipt")
        if recorded:
            info = site / "signed_receipt-1.dist-info"
            info.mkdir()
            (info / "METADATA").write_text("Name: signed-receipt\nVersion: 1\n")
            (info / "RECORD").write_text(f"{recorded},,\n")
        for binary in ["path/receipt", *binaries]:
            (self.outside / binary).parent.mkdir(parents=True, exist_ok=True)
            (self.outside / binary).touch(0o755)
        ended = subprocess.run(
            [sys.executable, "-BS", "-c", "import signed_receipt as r; print(r.binary())"],
            env={"PYTHONPATH": str(site), "PATH": str(self.outside / "path")},
            capture_output=True,
            text=True,
            check=False,
        )
        return (ended.stdout + ended.stderr).strip().replace(f"{self.outside}/", "")

    def test_in_an_environment_that_is_not_activated(self) -> None:
        binary = "venv/bin/receipt"
        self.assertEqual(self.found(binary, recorded="../../../bin/receipt"), binary)

    def test_in_a_target_folder(self) -> None:
        binary = "venv/lib/python/site-packages/bin/receipt"
        found = self.found(binary, "venv/lib/bin/receipt", recorded="../../bin/receipt")
        self.assertEqual(found, binary)

    def test_a_stranger_on_the_path_does_not_stand_in_for_a_lost_one(self) -> None:
        self.assertIn("ReceiptError: cannot-start", self.found(recorded="../../../bin/receipt"))

    def test_a_source_tree_takes_the_one_on_the_path(self) -> None:
        self.assertEqual(self.found(), "path/receipt")
