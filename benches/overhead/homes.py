"""Large stores. Two real contracts and their acceptances are copied, and each copy signed anew."""

import base64
import hashlib
import hmac
import json
import os
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bench import CONTRACT_ID, OUTPUT, REPLY, Bench, Place, linked_copy
from figures import KIB
from timing import WrongResult

PAYLOAD_TYPE = "application/vnd.in-toto+json"
# A block each for a contract, its acceptance and its folder.
DISK_PER_CONTRACT = 12 * KIB
SPREAD = timedelta(days=30)


class Forge:
    """Writes records into a home with its HMAC key, as spec/storage.md lays them out."""

    def __init__(self, home: Path) -> None:
        self.home, self.keyid = home, ""
        line = (home / "secret" / (home / "signer").read_text().strip()).read_text()
        self.secret = base64.b64decode(line.strip().removeprefix("receipt-hmac-sha256:"))

    def take(self, record: str) -> Any:
        """Removes a record, and gives its statement."""
        file = self.home / "records" / f"{record}.json"
        envelope = json.loads(file.read_text())
        file.unlink()
        self.keyid = envelope["signatures"][0]["keyid"]
        return json.loads(base64.b64decode(envelope["payload"]))

    def put(self, prefix: str, statement: Any) -> tuple[str, str]:
        """Signs and stores a statement, and gives its id and its digest."""
        payload = json.dumps(statement, separators=(",", ":")).encode()
        head = f"DSSEv1 {len(PAYLOAD_TYPE)} {PAYLOAD_TYPE} {len(payload)} ".encode()
        signature = base64.b64encode(hmac.digest(self.secret, head + payload, "sha256")).decode()
        envelope = {
            "payloadType": PAYLOAD_TYPE,
            "payload": base64.b64encode(payload).decode(),
            "signatures": [{"keyid": self.keyid, "sig": signature}],
        }
        digest = hashlib.sha256(payload).hexdigest()
        record = f"{prefix}-{digest[:20]}"
        self.write(f"records/{record}.json", json.dumps(envelope, separators=(",", ":")) + "\n")
        return record, digest

    def write(self, name: str, text: str = "") -> None:
        file = os.open(f"{self.home}/{name}", os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        os.write(file, text.encode())
        os.close(file)


def task(number: int) -> str:
    return f"Write up part {number}."


def kept(bench: Bench, contracts: int) -> Place:
    """A home of that many contracts, nine in ten accepted. It lasts, so it is only to be read."""

    def make(folder: Path) -> None:
        if shutil.disk_usage(folder).free < 2 * contracts * DISK_PER_CONTRACT:
            raise WrongResult(f"{folder} has too little room for {contracts:,} contracts")
        at = Place(bench.binary, folder / "root", folder / "home")
        at.root.mkdir()
        (folder / "terms").write_text(f'task = "Write."\n[[output]]\npath = "{OUTPUT}"\n')

        def judged(done: bool) -> tuple[str, str]:
            run = bench.untimed.run
            contract = run(*at("dispatch", folder / "terms"), expect=CONTRACT_ID)[0]
            if done:
                at.do_the_work()
            accept = at("accept", contract, "--reply", bench.file(REPLY))
            return contract, run(*accept, expect=r"a-[0-9a-f]{20}", status=0 if done else 1)[0]

        real = judged(done=False), judged(done=True)
        forge = Forge(at.home)
        models = [(forge.take(contract), forge.take(acceptance)) for contract, acceptance in real]
        for index in ("contracts", "accepted"):
            shutil.rmtree(at.home / index)
            (at.home / index).mkdir(0o700)

        start = datetime.now(UTC) - SPREAD
        for number in range(contracts):
            done = number % 10 > 0
            contract, acceptance = models[done]
            issued = start + SPREAD * number / contracts
            asked, decided = (
                f"{issued + timedelta(seconds=later):%Y-%m-%dT%H:%M:%S.%fZ}" for later in (0, 1)
            )
            contract["predicate"] |= {"issuedAt": asked, "dispatchedAt": asked}
            contract["predicate"]["terms"] |= {
                "task": task(number),
                "labels": {"arm": str(number % 4)},
            }
            name, digest = forge.put("c", contract)
            acceptance["subject"] = [{"name": name, "digest": {"sha256": digest}}]
            acceptance["predicate"] |= {"issuedAt": decided, "contract": digest}
            os.mkdir(f"{at.home}/contracts/{name}", 0o700)
            forge.write(f"contracts/{name}/{forge.put('a', acceptance)[0]}")
            if done:
                forge.write(f"accepted/{name}")

    folder = bench.corpus.kept(f"contracts-{contracts}", make)
    return Place(bench.binary, folder / "root", folder / "home")


def copied(bench: Bench, contracts: int) -> Place:
    """The same, to be written to."""
    original = kept(bench, contracts)
    at = bench.place(original.root)
    linked_copy(original.home, at.home)
    return at
