"""A web server on loopback, for quotations from pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import corpus


@contextmanager
def serving(root: Path) -> Iterator[str]:
    """Yields the address. `/STATUS/PATH` answers with that status and, for 200, that file as HTML."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            _, status, path = self.path.split("/", 2)
            if status != "200":
                self.send_error(int(status))
                return
            body = "".join(f"<p>{escape(line)}</p>" for line in corpus.prose_lines(root / path))
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(f"<!doctype html><body>{body}</body>".encode())

        def log_message(self, format: str, *args: object) -> None:
            """Keeps requests off standard error."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
