"""uvicorn's HTTP protocol, with bounds on what a client can do before a request reaches us.

As it comes, it waits for headers for ever, keeps any amount of them, and queues any number of
pipelined requests.
"""

import asyncio
from http import HTTPStatus

from django.conf import settings
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 64 * 1024
MAX_PIPELINED = 100


class BoundedProtocol(HttpToolsProtocol):
    _patience: asyncio.TimerHandle | None = None
    # Counted by the read, so headers that end within the read that crosses the limit still pass.
    _head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head(settings.KINGDOM_BODY_SECONDS)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if len(self.pipeline) > MAX_PIPELINED:
            self.transport.abort()
        elif self._head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        self._stop_waiting()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        # This also ends the reading of a body that was refused, and a client that reads nothing.
        if not self.pipeline:
            self._await_head(self.timeout_keep_alive + settings.KINGDOM_BODY_SECONDS)
        super().on_response_complete()

    def _await_head(self, seconds: float) -> None:
        self._stop_waiting()
        self._patience = self.loop.call_later(seconds, self.transport.abort)

    def _stop_waiting(self) -> None:
        if self._patience:
            self._patience.cancel()
            self._patience = None

    def _refuse(self, status: HTTPStatus) -> None:
        head = f"HTTP/1.1 {status.value} {status.phrase}\r\nconnection: close\r\ncontent-length: 0"
        self.transport.write(f"{head}\r\n\r\n".encode())
        self.transport.close()
