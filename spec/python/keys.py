"""Key files, key ids and signatures (K1 to K5)."""

import base64
import hashlib
import hmac
import re
from dataclasses import dataclass, field
from pathlib import Path

import ed25519
from records import decode_file

MAX_KEY_FILE = 1 << 20
HMAC_LINE = re.compile(r"^receipt-hmac-sha256:(.*)$", re.MULTILINE)
PEM_BLOCK = re.compile(
    r"^-----BEGIN (PRIVATE|PUBLIC) KEY-----$([^-]*)^-----END \1 KEY-----$", re.MULTILINE
)

# RFC 8410 leaves DER no freedom up to the key's bytes. Version 2 of PKCS#8 has more after them.
ALGORITHM = rb"\x30\x05\x06\x03\x2b\x65\x70"
SPKI = re.compile(rb"\x30\x2a" + ALGORITHM + rb"\x03\x21\x00(.{32})", re.DOTALL)
PKCS8 = re.compile(
    rb"\x30(?:.|\x81.|\x82..)\x02\x01[\x00\x01]" + ALGORITHM + rb"\x04\x22\x04\x20(.{32}).*",
    re.DOTALL,
)


@dataclass(frozen=True)
class HmacKey:
    secret: bytes = field(repr=False)

    @property
    def id(self) -> str:
        return "hmac-" + hmac.digest(self.secret, b"receipt key id v1", "sha256")[:16].hex()

    def confirms(self, message: bytes, signature: bytes) -> bool:
        return hmac.compare_digest(hmac.digest(self.secret, message, "sha256"), signature)


@dataclass(frozen=True)
class Ed25519Key:
    public: bytes

    @property
    def id(self) -> str:
        digest = hashlib.sha256(b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + self.public).digest()
        return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")

    def confirms(self, message: bytes, signature: bytes) -> bool:
        return ed25519.verify(self.public, message, signature)


Key = HmacKey | Ed25519Key


def read_key(path: Path) -> Key:
    """The one key in a file (K5). Raises `OSError` or `ValueError`."""
    with path.open("rb") as file:
        data = file.read(MAX_KEY_FILE + 1)
    if len(data) > MAX_KEY_FILE:
        raise ValueError("the key file is over 1 MiB")
    text = "\n".join(line.strip() for line in re.split("[\r\n]", decode_file(data)))
    secrets, blocks = HMAC_LINE.findall(text), PEM_BLOCK.findall(text)
    if len(secrets) + len(blocks) != 1:
        raise ValueError("the key file must hold exactly one key")
    if secrets:
        secret = base64.b64decode(secrets[0], validate=True)
        if len(secret) != 32:
            raise ValueError("an HMAC key is 32 bytes")
        return HmacKey(secret)
    label, body = blocks[0]
    der = base64.b64decode(body.replace("\n", ""), validate=True)
    found = (SPKI if label == "PUBLIC" else PKCS8).fullmatch(der)
    if not found:
        raise ValueError("the key is not an Ed25519 key")
    return Ed25519Key(found[1] if label == "PUBLIC" else ed25519.public_key(found[1]))
