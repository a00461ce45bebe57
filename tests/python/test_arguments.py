"""A caller's text stays a value, and what goes wrong is an error with a code."""

import pickle
import time
from pathlib import Path

import signed_receipt as receipt
from project import CHECK, FIXED, PYTHON, Project

ODD = ["-", "--", "--help", "-h", "--root=/", "a b", "a=b", "$(x) `y`;", "'\"\\", "é😀"]


class Values(Project):
    def test_any_name_is_a_file(self) -> None:
        for name in ODD[:4] + ODD[5:]:
            with self.subTest(name):
                self.write(name, "One true line.\n")
                self.assertEqual(receipt.measure(name, **self.here).files[0].path, name)
                self.assertTrue(receipt.quote(name, "One true line", **self.here))

    def test_any_task_reaches_the_brief(self) -> None:
        for n, task in enumerate([*ODD, 'a"\nfrozen = ["x"]\n"""', "long " * 40_000 + "end"]):
            with self.subTest(task[:20]):
                self.assertIn(
                    f"\n{task}\n", receipt.dispatch(task, outputs=f"{n}.md", **self.here).brief
                )

    def test_control_characters_do_not_break_a_contract(self) -> None:
        brief = receipt.dispatch("Start\x7f\x1b\t\ud800 end", outputs="a", **self.here).brief
        self.assertRegex(brief, "Start.* end")

    def test_a_flag_in_a_value_is_no_flag(self) -> None:
        self.write("a.txt", "Pass --help to see more.\n")
        self.assertTrue(receipt.quote("a.txt", "--help to see", **self.here))
        with self.raises("bad-base"):
            receipt.review("--judged=pass", **self.here)
        with self.raises("usage"):
            receipt.accept("--help", **self.here)
        for record in ["--help", "-"]:
            with self.raises("missing"):
                receipt.verify(record, **self.here)

    def test_a_reply_is_text_of_any_size_and_never_a_file(self) -> None:
        self.write("cart.py", FIXED)
        for start in ["--waive=x", "\0\ud800", "Some more words.\n" * 10_000]:
            result = receipt.review(
                checks=CHECK, reply=f"{start}\n\nAll 9 tests pass.", **self.here
            )
            self.assertEqual(result.decision, "rejected")
        with self.assertRaises(TypeError):
            receipt.review(reply=Path("reply.md"), **self.here)  # type: ignore[arg-type]

    def test_the_callers_files_start_at_the_current_folder(self) -> None:
        self.enter(self.outside)
        self.write("plan.toml", 'task = "The worker\'s."\noutput = [{ path = "a" }]\n')
        Path("plan.toml").write_text('task = "The parent\'s."\noutput = [{ path = "a" }]\n')
        contract = receipt.dispatch(file="plan.toml", root="project", home="h", env=self.env)
        self.assertIn("The parent's.", contract.brief)
        self.assertTrue((self.outside / "h").is_dir())

    def test_with_no_root_it_works_in_the_current_folder(self) -> None:
        self.enter(self.root)
        self.assertEqual(receipt.measure("cart.py", env=self.env).totals["lines"], 2)


class Errors(Project):
    def test_an_error_has_a_code_and_a_hint_and_crosses_processes(self) -> None:
        with self.assertRaises(receipt.ReceiptError) as raised:
            receipt.measure("absent.md", **self.here)
        error = pickle.loads(pickle.dumps(raised.exception))
        self.assertEqual((error.code, error.message), ("missing", "absent.md does not exist"))
        self.assertIn(f"hint: {error.hint}", str(error))

    def test_what_cannot_be_passed_is_an_error(self) -> None:
        for name in ["a\0b", "\ud800"]:
            with self.raises("usage"):
                receipt.measure(name, **self.here)
        with self.raises("usage"):
            receipt.measure("cart.py", root="", env=self.env)
        with self.raises("bad-root"):
            receipt.review(**self.at(self.outside / "absent"))
        with self.assertRaises(TypeError):
            receipt.review(check=CHECK, **self.here)  # type: ignore[call-arg]

    def test_a_timeout_ends_the_check_too(self) -> None:
        beating = "while True:\n    open('beats', 'a').write('.')\n    time.sleep(0.05)\n"
        self.write("beat.py", f"import signal, time\nsignal.alarm(60)\n{beating}")
        beats = self.root / "beats"
        # A busy machine may need longer to start the check.
        for timeout in (1, 4, 16):
            if not beats.exists():
                with self.raises("timeout"):
                    receipt.review(
                        checks=f"{PYTHON} beat.py", root=self.root, env=self.env, timeout=timeout
                    )
        before = beats.read_text()
        time.sleep(0.5)
        self.assertEqual(beats.read_text(), before)
