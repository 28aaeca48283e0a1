"""A proxy on loopback whose answers have names that no generated client knows yet."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

# A plain enum, one that may be null, and a list of them.
NEW_VALUES = {"starter": "youngest", "bot": "genius", "goals": ["bakers", "brewers", "smiths"]}


@contextmanager
def later_release(origin):
    """Gives the proxy's origin, and fails unless it has put each new value into some answer."""
    changed = set()

    def renew(fields):
        new = {name: value for name, value in NEW_VALUES.items() if fields.get(name)}
        changed.update(new)
        return fields | new

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = server.request(
                self.command, self.path, headers=self.headers.items(), content=sent
            )
            body, kind = answer.content, answer.headers["Content-Type"]
            if kind == "application/json":
                body = json.dumps(json.loads(body, object_hook=renew)).encode()
            self.send_response_only(answer.status_code)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            # It hangs up after each answer. Unless told so, .NET may send its next request first.
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(body)

    Handler.do_GET = Handler.do_POST = Handler.do_PUT = Handler.forward
    with (
        httpx.Client(base_url=origin, trust_env=False, timeout=60) as server,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy,
    ):
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}"
        finally:
            proxy.shutdown()
    assert changed == set(NEW_VALUES)
