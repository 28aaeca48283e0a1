"""uvicorn's HTTP protocol, with bounds on what a client can do before a request reaches us.

As it comes, it waits for headers for ever, keeps any amount of them, and queues any number of
pipelined requests. It also drops the body of a request that offers an upgrade to another protocol.
"""

import asyncio
from http import HTTPStatus
from typing import Any

import httptools
from django.conf import settings
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from api.http.asgi import TRANSPORT

MAX_HEAD_BYTES = 64 * 1024
MAX_PIPELINED = 100


class Parser(httptools.HttpRequestParser):
    """httptools stops at the end of a head that offers an upgrade. This tells the protocol so."""

    def __init__(self, protocol: "BoundedProtocol") -> None:
        super().__init__(protocol)
        self.set_dangerous_leniencies(lenient_data_after_close=True)
        self._protocol = protocol

    def feed_data(self, data: Any) -> None:
        try:
            super().feed_data(data)
        except httptools.HttpParserUpgrade as stop:
            if not self._protocol.has_offer_to_ignore():
                raise
            self._protocol.start_again_without_offer(data[stop.args[0] :])


class BoundedProtocol(HttpToolsProtocol):
    _head_timer: asyncio.TimerHandle | None = None
    # The size is checked after each read, so headers can exceed the limit by part of one read.
    _head_bytes = 0
    _unparsed = b""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.parser = Parser(self)
        self.app_state = {**self.app_state, TRANSPORT: transport}
        self._await_head(settings.KINGDOM_BODY_SECONDS)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        while data and len(self.pipeline) <= MAX_PIPELINED:
            super().data_received(data)
            data, self._unparsed = self._unparsed, b""
        if len(self.pipeline) > MAX_PIPELINED:
            self.transport.abort()
        elif self._head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        self._stop_waiting()
        if not self.has_offer_to_ignore():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.has_offer_to_ignore():
            super().on_message_complete()

    def has_offer_to_ignore(self) -> bool:
        """Only a GET for a WebSocket is taken up. Any other upgrade is optional, by RFC 9110."""
        if not self.parser.should_upgrade():
            return False
        offer = dict(self.headers).get(b"upgrade")
        is_websocket = (
            self.parser.get_method() == b"GET" and offer and offer.lower() == b"websocket"
        )
        return offer is not None and not is_websocket

    def start_again_without_offer(self, rest: bytes) -> None:
        """Have a new parser read the same head without its `Upgrade`, and then the body."""
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser, self._unparsed = Parser(self), b"\r\n".join([*lines, b"", rest])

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
        self._head_timer = self.loop.call_later(seconds, self.transport.abort)

    def _stop_waiting(self) -> None:
        if self._head_timer:
            self._head_timer.cancel()
            self._head_timer = None

    def _refuse(self, status: HTTPStatus) -> None:
        head = f"HTTP/1.1 {status.value} {status.phrase}\r\nconnection: close\r\ncontent-length: 0"
        self.transport.write(f"{head}\r\n\r\n".encode())
        self.transport.close()
