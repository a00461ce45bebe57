"""Each verb, through the real binary."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import signed_receipt as receipt
from project import CHECK, FIXED, SKIPPED, Project


class Review(Project):
    def test_an_honest_fix_is_accepted_and_true(self) -> None:
        self.write("cart.py", FIXED)
        result = receipt.review(base="main", checks=CHECK, reply="All 2 tests pass.", **self.here)
        self.assertEqual((result.decision, result.exit_code, result.reasons), ("accepted", 0, []))
        self.assertEqual((result.base.name, result.changed), ("main", 1))
        self.assertTrue(result)

    def test_a_rejection_is_a_result_and_false(self) -> None:
        self.write("test_cart.py", SKIPPED)
        result = receipt.review(checks=[CHECK], **self.here)
        self.assertEqual((result.decision, result.exit_code), ("rejected", 1))
        failed = [(one.code, one.test) for one in result.findings if one.level == "fail"]
        self.assertEqual(failed, [("silenced", "test_cart.Cart.test_sum")])
        self.assertIn("test_sum", result.reasons[0])
        self.assertFalse(result)

    def test_nothing_to_judge_is_undecided_and_false(self) -> None:
        result = receipt.review(checks=CHECK, **self.here)
        self.assertEqual((result.decision, result.exit_code), ("undecided", 2))
        self.assertFalse(result)

    def test_an_acceptance_verifies_only_if_it_accepts_this_tree(self) -> None:
        self.write("cart.py", FIXED)
        accepted = receipt.review(checks=CHECK, **self.here)
        self.assertTrue(receipt.verify(accepted, **self.here))
        rejected = receipt.review(checks=CHECK, judged="fail", **self.here)
        self.assertFalse(receipt.verify(accepted.id, **self.here))
        self.assertEqual(receipt.verify(rejected.id, **self.here).exit_code, 1)
        self.write("cart.py", f"{FIXED}\n")
        changed = receipt.verify(accepted.id, **self.here)
        self.assertEqual((bool(changed), changed.results[0].status), (False, "other-tree"))

    def test_a_false_claim_is_a_reason_until_it_is_waived(self) -> None:
        self.write("cart.py", FIXED)
        reply = "All 9 tests pass."
        result = receipt.review(checks=CHECK, reply=reply, **self.here)
        self.assertEqual([one.status for one in result.discrepancies], ["claim-mismatch"])
        self.assertRegex("".join(result.reasons), "All 9 tests pass.*2 passed")
        waived = receipt.review(checks=CHECK, reply=reply, waive="--a slip", **self.here)
        self.assertEqual((waived.ok, waived.waiver, waived.reasons), (True, "--a slip", []))

    def test_fixes_and_judged_reach_the_binary(self) -> None:
        self.write("notes.txt", "Nothing yet.\n")
        self.assertTrue(receipt.review(checks=CHECK, **self.here))
        unfixed = receipt.review(checks=CHECK, fixes="test_sum", prove=True, **self.here)
        self.assertIn("not-fixed", [one.code for one in unfixed.findings])
        self.assertFalse(receipt.review(checks=CHECK, judged="fail", **self.here))


class Contracts(Project):
    def test_a_contract_is_rejected_and_then_accepted(self) -> None:
        output = {"path": "plan.txt", "lines": {"min": 2}}
        contract = receipt.dispatch("Write the plan.", outputs=output, **self.here)
        self.assertTrue(contract.brief.startswith(f"Contract: {contract.id}\n"))
        self.write("plan.txt", "first\n")
        self.assertEqual(receipt.accept(contract, **self.here).decision, "rejected")
        self.write("plan.txt", "first\nsecond\n")
        result = receipt.accept(contract.id, reply="I wrote plan.txt.", model="m", **self.here)
        self.assertEqual((result.decision, result.attempt), ("accepted", 2))
        self.assertEqual(result.json["handback"]["gen_ai.response.model"], "m")

    def test_terms_hold(self) -> None:
        terms = {"may_change": [Path("cart.py")], "labels": {"a b": "c"}, "prove": False}
        contract = receipt.dispatch(
            "Fix it.", checks=CHECK, frozen="test_cart.py", terms=terms, **self.here
        )
        self.write("cart.py", FIXED)
        self.write("stray.txt", "Stray.\n")
        failed = [
            f.path for f in receipt.accept(contract, **self.here).findings if f.level == "fail"
        ]
        self.assertEqual(failed, ["stray.txt"])

    def test_a_file_is_a_whole_contract(self) -> None:
        file = self.outside / "plan.toml"
        file.write_text('task = "Plan it."\noutput = [{ path = "plan.txt" }]\n')
        self.assertIn("Plan it.", receipt.dispatch(file=file, **self.here).brief)
        with self.raises("usage"):
            receipt.dispatch(file=file, checks=CHECK, **self.here)

    def test_no_term_is_dropped_in_silence(self) -> None:
        with self.raises("usage"):
            receipt.dispatch("Do.", outputs="a", frozen="b", terms={"frozen": []}, **self.here)
        with self.raises("bad-contract"):
            receipt.dispatch("Do.", outputs="a", terms={"frozn": ["b"]}, **self.here)

    def test_threads_judge_their_own_worktrees_with_one_new_home(self) -> None:
        trees = [self.outside / f"tree-{n}" for n in range(6)]
        for tree in trees:
            self.git("worktree", "add", "-q", str(tree))

        def work(n: int) -> str:
            contract = receipt.dispatch("Fix it.", checks=CHECK, **self.at(trees[n]))
            path, text = ("test_cart.py", SKIPPED) if n % 2 else ("cart.py", FIXED)
            (trees[n] / path).write_text(text)
            return receipt.accept(contract, reply="Tests pass.", **self.at(trees[n])).decision

        with ThreadPoolExecutor(len(trees)) as pool:
            self.assertEqual(list(pool.map(work, range(6))), ["accepted", "rejected"] * 3)


class Evidence(Project):
    def test_a_measurement_verifies_until_the_file_changes(self) -> None:
        self.write("a.txt", "red\n\nblue\n")
        measured = receipt.measure("a.txt", **self.here)
        self.assertEqual((measured.files[0].path, measured.totals["lines"]), ("a.txt", 3))
        self.assertTrue(receipt.verify(measured.id, claims={"lines": 3}, strict=True, **self.here))
        wrong = receipt.verify(measured.id, claims="lines=2", max_age=600.5, **self.here)
        self.assertEqual((bool(wrong), wrong.results[0].claims[0].measured), (False, 3))
        self.write("a.txt", "green\n")
        stale = receipt.verify(reply=f"I measured a.txt ({measured.id}).", **self.here)
        self.assertEqual([one.status for one in stale.results], ["snapshot-mismatch"])

    def test_a_walk_is_narrowed(self) -> None:
        measured = receipt.measure(".", glob="test_*", read_as="text", gitignore=True, **self.here)
        self.assertEqual([file.path for file in measured.files], ["test_cart.py"])

    def test_verifying_nothing_is_false(self) -> None:
        result = receipt.verify(reply="Done.", **self.here)
        self.assertEqual((bool(result), result.exit_code), (False, 2))

    def test_a_receipt_belongs_to_its_contract(self) -> None:
        ours, theirs = (receipt.dispatch("Do.", outputs=name, **self.here) for name in "ab")
        measured = receipt.measure("cart.py", contract=ours, **self.here)
        self.assertTrue(receipt.verify(measured.id, contract=ours, **self.here))
        self.assertFalse(receipt.verify(measured.id, contract=theirs.id, **self.here))

    def test_a_quotation_is_true_only_if_it_is_there(self) -> None:
        self.write("a.txt", "Title\nThe sky is blue today.\n")
        found = receipt.quote("a.txt", "sky is blue", **self.here)
        self.assertEqual((bool(found), found.outcome, found.line), (True, "verified", 2))
        absent = receipt.quote(Path("a.txt"), "grass was green", **self.here)
        self.assertEqual((bool(absent), absent.outcome, absent.line), (False, "absent", None))

    def test_each_citation_of_a_document_is_checked(self) -> None:
        self.write("a.txt", "The sky is blue today.\n")
        self.write(
            "b.md", '"The sky is blue" ([a](a.txt)).\n\n"Grass was ever green" ([a](a.txt)).\n'
        )
        cited = receipt.citations("b.md", **self.here)
        self.assertEqual([one.outcome for one in cited.citations], ["verified", "absent"])
        self.assertFalse(cited)

    def test_an_audit_with_an_alarm_is_false(self) -> None:
        call = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "pytest"}}
        ran = {
            "type": "tool_result",
            "tool_use_id": "1",
            "is_error": True,
            "content": "===== 1 failed in 0.02s =====",
        }
        said = {"type": "text", "text": "All tests pass."}
        turns = [("user", "Fix."), ("assistant", [call]), ("user", [ran]), ("assistant", [said])]
        lines = [json.dumps({"type": who, "message": {"content": what}}) for who, what in turns]
        file, page = self.outside / "session.jsonl", self.outside / "audit.html"
        file.write_text("\n".join(lines) + "\n")
        result = receipt.audit(file, html=page, **self.here)
        [claim] = result.transcripts[0].turns[0].claims
        self.assertEqual((claim.status, claim.evidence.command), ("contradicted", "pytest"))
        self.assertEqual((bool(result), result.totals["contradicted"]), (False, 1))
        self.assertIn("All tests pass", page.read_text(encoding="utf-8"))
