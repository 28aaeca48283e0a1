"""A proxy to a test's server that drops a third of all answers, and cuts streams after a second."""

import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from typing import NamedTuple


class Exchange(NamedTuple):
    path: str
    key: str | None
    body: bytes
    status: int
    is_dropped: bool


class LossyProxy(ThreadingHTTPServer):
    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target, self.chance, self.exchanges = port, Random(1), []
        self.origin = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,)).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        proxy, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(HTTPConnection("127.0.0.1", proxy.target)) as far, suppress(OSError):
            far.request(self.command, self.path, body, dict(self.headers))
            line, answer = far.sock, far.getresponse()
            is_dropped, key = proxy.chance.random() < 1 / 3, self.headers["Idempotency-Key"]
            proxy.exchanges.append(Exchange(self.path, key, body, answer.status, is_dropped))
            if not is_dropped:
                self._pass_on(answer, line)

    do_POST = do_GET

    def _pass_on(self, answer, line):
        kind = answer.getheader("Content-Type", "")
        self.send_response_only(answer.status)
        self.send_header("Content-Type", kind)
        if not kind.startswith("text/event-stream"):
            self.send_header("Content-Encoding", answer.getheader("Content-Encoding", "identity"))
            self.end_headers()
            self.wfile.write(answer.read())
            return
        # It promises more than will come, so that the cut is an error and not a tidy end.
        self.send_header("Content-Length", 10**9)
        self.end_headers()
        cut_at = time.monotonic() + 1
        while (left := cut_at - time.monotonic()) > 0:
            line.settimeout(left)
            if not (data := answer.read1()):
                return
            self.wfile.write(data)
