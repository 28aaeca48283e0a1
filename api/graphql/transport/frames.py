"""A WebSocket as JSON messages of graphql-transport-ws, whichever protocol its client speaks."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable, Mapping
from functools import partial
from typing import Any, TypeVar, cast

from django.conf import settings
from strawberry.http.async_base_view import AsyncWebSocketAdapter
from strawberry.http.exceptions import NonTextMessageReceived

from api.http import serving
from api.http.asgi import Receive, Scope, Send
from api.http.callers import RequestInfo
from api.http.kinds import ORDINARY, Classified
from api.http.parsing import read_json
from games.common.errors import Code, Problem

T = TypeVar("T")

MAX_ID_LENGTH = 200
# A message of up to this many characters is read at once, so that a move queues only as a move.
MAX_READ_ON_LOOP = 8192


class Socket(AsyncWebSocketAdapter):
    """Reads a message only after handling the one before, so a flood waits at its sender."""

    def __init__(self, receive: Receive, send: Send, sender: RequestInfo) -> None:
        self._receive, self._send = receive, send
        self._is_open = True
        self.sender = sender

    async def dispatch(self, work: Callable[[], T], kind: Classified = ORDINARY) -> T:
        """Blocking work queues for a thread just as a request does."""
        return await serving.serve(self.sender, work, kind)

    async def iter_json(self, *, ignore_parsing_errors: bool = False) -> AsyncGenerator[object]:
        while self._is_open and (event := await self._receive())["type"] == "websocket.receive":
            if event.get("text") is None:
                raise NonTextMessageReceived
            read = partial(self.read_message, event["text"])
            yield read() if len(event["text"]) <= MAX_READ_ON_LOOP else await self.dispatch(read)
        self._is_open = False

    def read_message(self, text: str) -> dict[str, Any]:
        return _check_message(read_json(text))

    async def send_json(self, message: Mapping[str, object]) -> None:
        await self._write({"type": "websocket.send", "text": json.dumps(message)})

    async def close(self, code: int, reason: str) -> None:
        # A close frame has room for 123 bytes.
        reason = reason.encode()[:123].decode(errors="ignore")
        await self._write({"type": "websocket.close", "code": code, "reason": reason})
        self._is_open = False

    async def _write(self, event: Scope) -> None:
        try:
            if self._is_open:
                await self._send(event)
        except (OSError, RuntimeError):
            self._is_open = False


class LegacySocket(Socket):
    """graphql-ws, which Apollo Kotlin and graphql_flutter speak by default.

    It differs mostly in its names, so translating them puts it under the very same limits.
    """

    _keeping_alive: asyncio.Task[None] | None = None

    def read_message(self, text: str) -> dict[str, Any]:
        message = read_json(text)
        if isinstance(message, dict) and isinstance(kind := message.get("type"), str):
            message["type"] = {"start": "subscribe", "stop": "complete"}.get(kind, kind)
        return _check_message(message)

    async def iter_json(self, *, ignore_parsing_errors: bool = False) -> AsyncGenerator[object]:
        try:
            async for message in super().iter_json():
                if cast("Any", message)["type"] == "connection_terminate":
                    await self.close(1000, "")
                else:
                    yield message
        finally:
            if self._keeping_alive:
                self._keeping_alive.cancel()

    async def send_json(self, message: Mapping[str, Any]) -> None:
        match message["type"]:
            case "next":
                message = {**message, "type": "data"}
            case "error":
                message = {**message, "payload": message["payload"][0]}
        await super().send_json(message)
        if message["type"] == "connection_ack":
            self._keeping_alive = asyncio.create_task(self._keep_alive())

    async def close(self, code: int, reason: str) -> None:
        if code != 1000:
            await super().send_json({"type": "connection_error", "payload": {"message": reason}})
        await super().close(code, reason)

    async def _keep_alive(self) -> None:
        while self._is_open:
            await super().send_json({"type": "ka"})
            await asyncio.sleep(settings.KINGDOM_HEARTBEAT_SECONDS)


def _check_message(message: object) -> dict[str, Any]:
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise Problem(Code.INVALID_REQUEST, "A message is a JSON object with a `type`.")
    message["payload"] = {} if message.get("payload") is None else message["payload"]
    if not isinstance(message["payload"], dict):
        raise Problem(Code.INVALID_REQUEST, "A message's `payload` is a JSON object.")
    if message["type"] in ("subscribe", "complete") and not (
        isinstance(message.get("id"), str) and len(message["id"]) <= MAX_ID_LENGTH
    ):
        raise Problem(
            Code.INVALID_REQUEST, f"This message needs an `id` of up to {MAX_ID_LENGTH} characters."
        )
    return message
