"""Answers that today's binary does not give, from a script in its place."""

import json
import shlex
from unittest.mock import patch

import signed_receipt as receipt
from project import Project
from signed_receipt import _binary

FINDING = {"level": "fail", "code": "new-code", "path": None, "message": "No.", "new": [1]}
ANSWER = {
    "schema": 1,
    "id": "a-1",
    "contract": "c-1",
    "attempt": 1,
    "decision": "rejected",
    "findings": [FINDING],
    "discrepancies": [],
}


class Answers(Project):
    def accept(self, answer: object, ending: str) -> receipt.Acceptance:
        script = self.outside / "receipt"
        script.write_text(f"#!/bin/sh\necho {shlex.quote(json.dumps(answer))}\n{ending}\n")
        script.chmod(0o755)
        with patch.object(_binary, "binary", return_value=script):
            return receipt.accept("c-1", **self.here)

    def test_unknown_fields_do_no_harm_and_are_kept(self) -> None:
        answer = {**ANSWER, "new": {}, "ok": True, "exit_code": 0, "json": 1, "reasons": 2}
        result = self.accept(answer, "exit 1")
        self.assertEqual((bool(result), result.reasons, result.json), (False, ["No."], answer))

    def test_an_answer_that_cannot_be_read_is_never_a_result(self) -> None:
        for answer in ["text", {**ANSWER, "schema": 2}, {**ANSWER, "decision": None}]:
            with self.subTest(answer), self.raises("internal"):
                self.accept(answer, "exit 0")
        with self.raises("internal"):
            self.accept(ANSWER, "exit 101")
        with self.raises("interrupted"):
            self.accept(ANSWER, "kill $$")

    def test_a_warning_is_logged(self) -> None:
        with self.assertLogs("signed_receipt") as logged:
            self.accept(ANSWER, "echo 'warning: an example key' >&2; exit 1")
        self.assertEqual(logged.output, ["WARNING:signed_receipt:an example key"])
