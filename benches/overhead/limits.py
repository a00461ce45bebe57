"""Input past each stated limit, under caps on memory and time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from bench import Bench, Place
from figures import GIB, MIB, Refusal, Row
from timing import Word

MEMORY_CAP = 512 * MIB
SECONDS_CAP = 10


class EndlessPage(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        with suppress(ConnectionError):
            while True:
                self.wfile.write(b"and so on " * 10_000)

    def log_message(self, format: str, *args: object) -> None:
        """Keeps requests off the terminal."""


@contextmanager
def endless_page() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), EndlessPage) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def limits(bench: Bench) -> Iterator[Row]:
    at = bench.project()
    contract = bench.dispatch(at)

    def refused(
        limit: str, given: str, names: str, *arguments: Word, at: Place = at, status: int = 2
    ) -> Refusal:
        caps = "timeout", str(SECONDS_CAP), "prlimit", f"--data={MEMORY_CAP}"
        costs = bench.time(
            1, lambda meter: meter.run(*caps, *at(*arguments), expect=names, status=status)
        )
        return Refusal(limit, given, *costs)

    def huge(start: str) -> Path:
        path = bench.file(start)
        with path.open("r+b") as file:
            file.truncate(GIB)
        return path

    yield refused("An envelope: 64 MiB", "1 GiB", "64 MiB", "verify", huge("{"))
    yield refused("A contract: 1 MiB", "1 GiB", "1 MiB", "dispatch", huge("task"))
    yield refused("A reply: 16 MiB", "1 GiB", "16 MiB", "verify", "--reply", huge("Done"))
    stream = "accept", contract, "--handback", huge('{"type":"system"}\n{"type":"')
    yield refused("A line of a handback: 64 MiB", "1 GiB", "64 MiB", *stream)
    with endless_page() as url:
        quote = "quote", url, "so on", "--allow-private"
        yield refused("A fetched page: 16 MiB", "a page with no end", "16 MiB", *quote)
    yield refused("Nesting: 128", "1,000,000 deep", "128", "verify", bench.file("[" * 1_000_000))

    crowd, given = bench.place(bench.corpus.crowd(2_001_000)), "2,001,000 files"
    yield refused("Files in a receipt: 100,000", given, "100,?000 ", "measure", ".", at=crowd)
    yield refused("Files in a tree: 2,000,000", given, "2,?000,?000 ", "search", "x", at=crowd)
    text = bench.corpus.text("Markdown", 128 * MIB).path
    limit, there = "`markdown`: 64 MiB, then left out", bench.place(text.parent)
    yield refused(limit, "128 MiB", "64 MiB", "measure", text, at=there, status=0)
