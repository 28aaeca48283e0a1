"""Serving Django's WSGI handler from ASGI, on a fixed pool of threads.

Django's ASGI handler starts a thread for each request and costs about twice the CPU. The usual
adapters read the body on their threads, where a few stalled uploads would hold them all. Here the
event loop reads the whole body first, so a thread only ever computes.
"""

import asyncio
import io
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import Resolver404, resolve

from api.http import errors, fairness, refunds
from api.http.asgi import Receive, Scope, Send, drop_slow_reader, has_left, read_headers
from api.http.callers import RequestInfo
from api.http.dispatcher import Dispatcher, Job, Priority, dispatch
from api.http.long_answers import send_in_parts
from api.http.replies import ALIVE, LongResponse, Reply, refuse
from api.http.request_ids import forwarded_id, read_forwarded_id
from api.http.views import ApiView
from api.live import sse
from api.live.loops import keep_running
from api.live.slots import hold_slot
from games.common.errors import Code, Problem
from games.runtime.heartbeats import WEB_HEARTBEAT_SECONDS

_BODILESS = (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED)


class Bridge:
    def __init__(
        self,
        handler: WSGIHandler,
        serve_socket: Callable[[Scope, Receive, Send], Awaitable[None]],
        heartbeat: Callable[[], None],
        finish: Callable[[], None],
    ) -> None:
        self._handler = handler
        self._serve_socket = serve_socket
        self._heartbeat = heartbeat
        self._finish = finish
        self._loops: list[asyncio.Task[None]] = []
        # With a thread of their own, these are answered however busy the others are.
        self._monitoring = Dispatcher(2)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._loops = self._loops or [
            asyncio.create_task(keep_running(loop))
            for loop in (self._beat, partial(refunds.keep_storing, self._monitoring))
        ]
        if scope["type"] == "lifespan":
            for phase in ("startup", "shutdown"):
                await receive()
                if phase == "shutdown":
                    await asyncio.to_thread(self._finish)
                await send({"type": f"lifespan.{phase}.complete"})
            return
        forwarded_id.set(read_forwarded_id(scope))
        with suppress(ConnectionError):
            serve = self._serve_socket if scope["type"] == "websocket" else self._serve_http
            await serve(scope, receive, send)

    async def _beat(self) -> None:
        """It waits in the same queue as a move, so a heartbeat shows that players can move."""
        while True:
            with suppress(Problem):
                await dispatch(Job(Priority.MOVE, "heartbeat"), self._heartbeat)
            await asyncio.sleep(WEB_HEARTBEAT_SECONDS)

    async def _serve_http(self, scope: Scope, receive: Receive, send: Send) -> None:
        cors, sender = [], RequestInfo.from_environ(read_headers(scope))
        try:
            reply = await self._answer(scope, sender, await _read_body(scope, receive))
            if reply.rest and scope["method"] == "GET":
                send, is_abandoned = drop_slow_reader(scope, send), partial(has_left, scope)
                return await send_in_parts(reply, sender, send, is_abandoned)
            if reply.feed and scope["method"] == "GET":
                cors = [
                    header for header in reply.headers if header[0].startswith("access-control")
                ]
                with hold_slot(reply.feed.caller):
                    send = drop_slow_reader(scope, send)
                    return await sse.stream(reply.feed, reply, receive, send)
        except Problem as problem:
            reply = refuse(problem, cors, is_graphql=scope["path"].startswith("/graphql"))
        headers = reply.encode_headers()
        if reply.status not in _BODILESS and all(name != b"content-length" for name, _ in headers):
            headers.append((b"content-length", b"%d" % len(reply.body)))
        await send({"type": "http.response.start", "status": reply.status, "headers": headers})
        return await send({"type": "http.response.body", "body": reply.body})

    async def _answer(self, scope: Scope, sender: RequestInfo, body: bytes) -> Reply:
        path = scope["raw_path"]
        if path == b"/healthz":
            return ALIVE
        work, is_abandoned = partial(self._handle, scope, body), partial(has_left, scope)
        if path in (b"/readyz", b"/metrics"):
            return await self._monitoring.run(Job(Priority.MOVE, path), work, is_abandoned)
        if path.startswith(b"/admin"):
            # Operators have a queue of their own.
            priority = Priority.BULK if scope["method"] == "GET" else Priority.SMALL
            return await dispatch(Job(priority, "admin"), work, is_abandoned)
        return await fairness.serve(sender, partial(classify, scope, body), work, is_abandoned)

    def _handle(self, scope: Scope, body: bytes) -> Reply:
        head: list[Any] = []

        def start_response(status: str, headers: object, exc_info: object = None) -> Any:
            head[:] = int(status[:3]), headers

        response = self._handler(_build_environ(scope, body), start_response)
        if isinstance(response, LongResponse):
            return Reply(head[0], head[1], b"", rest=response)
        try:
            content = b"".join(response)
        finally:
            response.close()
        feed = response.feed if isinstance(response, sse.StreamResponse) else None
        return Reply(head[0], head[1], content, feed)


def classify(scope: Scope, body: bytes) -> Job:
    """Ask the request's view how it should queue for a thread."""
    with suppress(Resolver404):
        match = resolve(scope["path"])
        if (view := getattr(match.func, "cls", None)) and issubclass(view, ApiView):
            return view.classify(scope["method"], match.kwargs, body)  # type: ignore[no-any-return]
    return Job(Priority.SMALL)


async def _read_body(scope: Scope, receive: Receive) -> bytes:
    limit, seconds = settings.KINGDOM_MAX_BODY_BYTES, settings.KINGDOM_BODY_SECONDS
    length = int(dict(scope["headers"]).get(b"content-length", 0))
    if length > limit:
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
                    break
    except TimeoutError:
        detail = f"The body did not arrive within {seconds} seconds."
        raise Problem(Code.REQUEST_TIMEOUT, detail, seconds=seconds) from None
    if len(body) < length:
        detail = f"Only {len(body)} of the body's {length} bytes arrived; send it again."
        raise Problem(Code.INVALID_REQUEST, detail)
    return bytes(body)


def _build_environ(scope: Scope, body: bytes) -> dict[str, Any]:
    environ: dict[str, Any] = read_headers(scope)
    host, port = scope.get("server") or ("localhost", 80)
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(body)),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
    }
