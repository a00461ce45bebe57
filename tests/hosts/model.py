"""A model on loopback that answers each agent's requests from that agent's script."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from driver import Driver, Request
from script import Finish, Script, Step


class Player:
    """Steps through one script. Past its end the agent only says that it has finished."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.started = False

    def next_step(self, heard: str) -> Step:
        try:
            return self.script.send(heard) if self.started else next(self.script)
        except StopIteration:
            return Finish("I have nothing to add.")
        finally:
            self.started = True


@contextmanager
def serve(driver: Driver, top: Script, subagent: Script | None, log: Path) -> Iterator[str]:
    """Yields the model's address. Each request and its answer is added to `log`."""
    players = {False: Player(top), True: Player(subagent or top)}
    lock = threading.Lock()

    def answer(request: Request) -> str | None:
        if not driver.is_turn(request):
            return None
        is_subagent = subagent is not None and driver.is_subagent(request)
        heard = driver.heard(request)
        step = players[is_subagent].next_step(heard)
        with log.open("a") as lines:
            entry = {"subagent": is_subagent, "heard": heard[-2000:], "step": repr(step)}
            print(json.dumps(entry), file=lines)
        return driver.events(step, request, is_subagent)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            headers = {name.lower(): value for name, value in self.headers.items()}
            try:
                with lock:
                    events = answer(Request(self.path, headers, body))
            except Exception:
                self.send_error(400)
                raise
            if events is None:
                # No host retries after a 400.
                self.send_error(400)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(events.encode())))
            self.end_headers()
            self.wfile.write(events.encode())

        def log_message(self, format: str, *args: object) -> None:
            """Keeps the server's access log off the terminal."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
