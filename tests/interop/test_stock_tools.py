"""Stock tools read what `receipt` writes, and it reads what they write.

pip install -r tests/interop/requirements.txt
cargo build && python3 -m unittest discover -s tests/interop
"""

import base64
import hashlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf import json_format
from in_toto_attestation.v1 import statement_pb2
from in_toto_attestation.v1.statement import Statement
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import CryptoSigner, SSlibKey

BUILT = Path(__file__).parents[2] / "target/debug/receipt"
BINARY = str(Path(os.environ.get("RECEIPT_BINARY", BUILT)).resolve())
TEXT = b"red\n\nblue\n"

# One request of each kind, and one for which nothing could be read.
REQUESTS = [
    ["measure", "a.txt"],
    ["search", "red"],
    ["quote", "a.txt:3", "blue"],
    ["quote", "gone.txt", "blue"],
    ["run", "true"],
]


class StockTools(unittest.TestCase):
    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = folder / "project"
        self.root.mkdir()
        (self.root / "a.txt").write_bytes(TEXT)
        self.environment = {"PATH": os.environ["PATH"], "RECEIPT_HOME": str(folder / "home")}
        self.keyid = self.receipt("key", "new", "--ed25519", "-o", "our.key")["keyid"]
        self.public_pem = self.receipt("key", "export", "--key", "our.key")["pem"].encode()
        (self.root / "our.pub").write_bytes(self.public_pem)

    def attempt(self, *argv: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            argv, cwd=self.root, env=self.environment, capture_output=True, check=False
        )

    def output(self, *argv: str) -> bytes:
        ended = self.attempt(*argv)
        self.assertEqual(ended.returncode, 0, ended.stderr)
        return ended.stdout

    def receipt(self, *arguments: str) -> Any:
        return json.loads(self.attempt(BINARY, "--json", *arguments).stdout)

    def envelope(self, request: list[str], key: str = "our.key") -> Any:
        issued = self.receipt("--key", key, *request)
        return self.receipt("show", issued["id"], "--format", "envelope")

    def status(self, envelope: Any, key: str) -> Any:
        (self.root / "r.json").write_text(json.dumps(envelope))
        return self.receipt("verify", "r.json", "--key", key)["results"][0]["status"]

    def stock_key(self) -> SSlibKey:
        return SSlibKey.from_crypto(serialization.load_pem_public_key(self.public_pem), self.keyid)

    def openssl_accepts(self, envelope: Any, public_key: str) -> bool:
        kind, payload = envelope["payloadType"].encode(), base64.b64decode(envelope["payload"])
        signed = b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)
        (self.root / "signed").write_bytes(signed)
        (self.root / "sig").write_bytes(base64.b64decode(envelope["signatures"][0]["sig"]))
        command = (
            f"openssl pkeyutl -verify -rawin -in signed -sigfile sig -pubin -inkey {public_key}"
        )
        return self.attempt(*command.split()).returncode == 0

    def test_securesystemslib_accepts_every_kind_of_receipt(self) -> None:
        for request in REQUESTS:
            with self.subTest(request):
                envelope = Envelope.from_dict(self.envelope(request))
                self.assertEqual(list(envelope.verify([self.stock_key()], 1)), [self.keyid])

    def test_securesystemslib_rejects_a_changed_count(self) -> None:
        envelope = Envelope.from_dict(with_a_false_count(self.envelope(REQUESTS[0])))
        with self.assertRaises(VerificationError):
            envelope.verify([self.stock_key()], 1)

    def test_a_signature_from_securesystemslib_verifies_here(self) -> None:
        key = Ed25519PrivateKey.generate()
        pem = key.public_key().public_bytes(
            serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        )
        (self.root / "their.pub").write_bytes(pem)
        envelope = Envelope.from_dict(self.envelope(REQUESTS[0]) | {"signatures": []})
        envelope.sign(CryptoSigner(key))
        self.assertEqual(self.status(envelope.to_dict(), "their.pub"), "verified")
        self.assertEqual(self.status(envelope.to_dict(), "our.pub"), "unknown-key")

    def test_in_toto_accepts_every_kind_of_statement(self) -> None:
        for request in REQUESTS:
            with self.subTest(request):
                statement = in_toto_statement(base64.b64decode(self.envelope(request)["payload"]))
                statement.validate()
                self.assertEqual(statement.pb.predicate_type, "urn:receipt:measurement:v1")

    def test_in_toto_reads_the_subject_and_rejects_a_statement_without_one(self) -> None:
        payload = base64.b64decode(self.envelope(REQUESTS[0])["payload"])
        (subject,) = in_toto_statement(payload).pb.subject
        self.assertEqual(subject.name, "a.txt")
        self.assertEqual(subject.digest["sha256"], hashlib.sha256(TEXT).hexdigest())
        emptied = json.dumps(json.loads(payload) | {"subject": []}).encode()
        with self.assertRaises(ValueError):
            in_toto_statement(emptied).validate()

    def test_openssl_reads_our_keys_and_checks_our_signature(self) -> None:
        self.assertEqual(
            self.output("openssl", "pkey", "-in", "our.key", "-pubout"), self.public_pem
        )
        envelope = self.envelope(REQUESTS[0])
        self.assertTrue(self.openssl_accepts(envelope, "our.pub"))
        self.assertFalse(self.openssl_accepts(with_a_false_count(envelope), "our.pub"))

    def test_keys_from_openssl_sign_and_verify_here(self) -> None:
        self.output("openssl", "genpkey", "-algorithm", "ed25519", "-out", "their.key")
        self.output("openssl", "pkey", "-in", "their.key", "-pubout", "-out", "their.pub")
        envelope = self.envelope(REQUESTS[0], "their.key")
        self.assertEqual(self.status(envelope, "their.pub"), "verified")
        self.assertEqual(self.status(with_a_false_count(envelope), "their.pub"), "bad-signature")
        self.assertTrue(self.openssl_accepts(envelope, "their.pub"))

    def test_other_keys_from_openssl_are_refused_with_the_reason(self) -> None:
        for options, reason in [
            ("-algorithm x25519", "another kind of key"),
            ("-algorithm ed25519 -aes-128-cbc -pass pass:example", "encrypted"),
        ]:
            with self.subTest(options):
                self.output("openssl", "genpkey", *options.split(), "-out", "their.key")
                error = self.receipt("measure", "a.txt", "--key", "their.key")["error"]
                self.assertIn(reason, error["message"])

    def test_the_key_id_is_the_fingerprint_that_ssh_keygen_prints(self) -> None:
        line = serialization.load_pem_public_key(self.public_pem).public_bytes(
            serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
        )
        (self.root / "ssh.pub").write_bytes(line + b"\n")
        printed = self.output("ssh-keygen", "-l", "-f", "ssh.pub")
        self.assertEqual(printed.split()[1].decode(), self.keyid)


def with_a_false_count(envelope: Any) -> Any:
    payload = base64.b64decode(envelope["payload"])
    changed = payload.replace(b'"lines":3', b'"lines":4')
    return envelope | {"payload": base64.b64encode(changed).decode()}


def in_toto_statement(payload: bytes) -> Any:
    """Parsing fails on any top-level field that in-toto does not define."""
    return Statement.copy_from_pb(json_format.Parse(payload, statement_pb2.Statement()))
