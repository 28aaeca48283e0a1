"""A line to a test's server that can be cut and mended, as a phone's is in a tunnel."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Relay(ThreadingTCPServer):
    request_queue_size = 64

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Line)
        self.target = ("127.0.0.1", port)
        self.origin = f"http://127.0.0.1:{self.server_address[1]}"
        self.is_cut = False
        self.lines = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,)).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.cut()
        self.server_close()

    def cut(self):
        self.is_cut = True
        for line in self.lines:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.is_cut = False


class _Line(BaseRequestHandler):
    def handle(self):
        relay, near = self.server, self.request
        relay.lines.append(near)
        with suppress(OSError), socket.create_connection(relay.target) as far:
            while not relay.is_cut:
                for end in select.select([near, far], [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    (far if end is near else near).sendall(data)
