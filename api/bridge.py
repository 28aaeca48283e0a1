"""Serving Django's WSGI handler from ASGI, on a fixed pool of threads.

Django's ASGI handler starts a thread for each request and costs about twice the CPU. The usual
adapters read the body on their threads, where a few stalled uploads would hold them all. Here the
event loop reads the whole body first, so a thread only ever computes.
"""

import asyncio
import io
import sys
import uuid
from collections.abc import Awaitable, Callable, Iterable, MutableMapping
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from api import errors
from games.errors import Code, Problem

Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Scope]]
Send = Callable[[Scope], Awaitable[None]]

_BODILESS = (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED)


class Reply(NamedTuple):
    status: int
    headers: Iterable[tuple[str, str]]
    body: bytes


class Bridge:
    def __init__(self, handler: WSGIHandler, *, threads: int) -> None:
        self._handler = handler
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="web")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        try:
            body = await _read_body(scope, receive)
        except ConnectionAbortedError:
            return
        except Problem as problem:
            await send_reply(send, refuse(problem))
            return
        loop = asyncio.get_running_loop()
        await send_reply(send, await loop.run_in_executor(self._pool, self._handle, scope, body))

    def _handle(self, scope: Scope, body: bytes) -> Reply:
        head: list[Any] = []

        def start_response(status: str, headers: object, exc_info: object = None) -> Any:
            head[:] = int(status[:3]), headers

        response = self._handler(_build_environ(scope, body), start_response)
        try:
            content = b"".join(response)
        finally:
            # This is what gives the database connection back.
            response.close()
        return Reply(head[0], head[1], content)


def refuse(problem: Problem) -> Reply:
    """An error for a request that never reached Django."""
    errors.request_id.set(uuid.uuid4().hex)
    response = errors.answer(problem)
    response["X-Request-Id"] = errors.request_id.get()
    if problem.code is Code.REQUEST_TIMEOUT:
        response["Connection"] = "close"
    return Reply(response.status_code, response.items(), response.content)


async def send_reply(send: Send, reply: Reply) -> None:
    headers = [(k.lower().encode("latin-1"), v.strip().encode("latin-1")) for k, v in reply.headers]
    if reply.status not in _BODILESS and all(name != b"content-length" for name, _ in headers):
        headers.append((b"content-length", b"%d" % len(reply.body)))
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})
    await send({"type": "http.response.body", "body": reply.body})


async def _read_body(scope: Scope, receive: Receive) -> bytes:
    limit, seconds = settings.KINGDOM_MAX_BODY_BYTES, settings.KINGDOM_BODY_SECONDS
    if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
        raise errors.refuse_size()
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ConnectionAbortedError
                body += message.get("body", b"")
                if len(body) > limit:
                    raise errors.refuse_size()
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        detail = f"The body did not arrive within {seconds} seconds."
        raise Problem(Code.REQUEST_TIMEOUT, detail, seconds=seconds) from None


def _build_environ(scope: Scope, body: bytes) -> dict[str, Any]:
    environ: dict[str, Any] = {}
    for raw_name, raw_value in scope["headers"]:
        # WSGI can't tell X_Player from X-Player, and a proxy that strips one may pass the other.
        if b"_" not in raw_name:
            name = "HTTP_" + raw_name.decode("latin-1").upper().replace("-", "_")
            value = raw_value.decode("latin-1")
            environ[name] = f"{environ[name]},{value}" if name in environ else value
    host, port = scope.get("server") or ("localhost", 80)
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(body)),
        "REMOTE_ADDR": (scope.get("client") or ("",))[0],
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
    }
