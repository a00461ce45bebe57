"""Signatures that satisfy the equation of RFC 8032, and that K3 refuses all the same."""

import hashlib
import unittest

from ed25519 import BASE, ORDER, encode, multiply, verify

MESSAGE = b"message"


def confirms(secret: int, nonce: int) -> bool:
    public, r = encode(multiply(secret, BASE)), encode(multiply(nonce, BASE))
    k = int.from_bytes(hashlib.sha512(r + public + MESSAGE).digest(), "little")
    return verify(public, MESSAGE, r + ((nonce + k * secret) % ORDER).to_bytes(32, "little"))


class Strictness(unittest.TestCase):
    def test_an_ordinary_signature_is_confirmed(self) -> None:
        self.assertTrue(confirms(secret=7, nonce=11))

    def test_a_key_of_small_order_is_refused(self) -> None:
        self.assertFalse(confirms(secret=0, nonce=11))

    def test_an_r_of_small_order_is_refused(self) -> None:
        self.assertFalse(confirms(secret=7, nonce=0))
