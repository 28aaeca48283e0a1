"""The ASGI app. It serves Django's WSGI handler on a fixed number of threads.

Django's ASGI handler starts a thread for each request and costs about twice the CPU. The usual
adapters read the body on their threads, where a few stalled uploads would hold them all. Here the
event loop reads the whole body first, so a thread only ever computes.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from django.core.handlers.wsgi import WSGIHandler

from api.http import serving, wsgi
from api.http.asgi import Receive, Scope, Send, drop_slow_reader, has_left
from api.http.bodies import read_body
from api.http.callers import RequestInfo
from api.http.kinds import Move
from api.http.long_answers import send_in_parts
from api.http.replies import ALIVE, Reply, refuse
from api.http.request_ids import forwarded_id, read_forwarded_id
from api.http.threads import HEARTBEAT, MONITORING, run_on
from api.http.turns import Place
from api.live import sse
from api.live.loops import keep_running
from api.live.slots import hold_slot
from games.common.errors import Problem
from games.runtime.heartbeats import WEB_HEARTBEAT_SECONDS

# Operators take their turn like one more app.
_OPERATORS = "operators"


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
        self._beating: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._beating = self._beating or asyncio.create_task(keep_running(self._beat))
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
        while True:
            await run_on(HEARTBEAT, self._heartbeat)
            await asyncio.sleep(WEB_HEARTBEAT_SECONDS)

    async def _serve_http(self, scope: Scope, receive: Receive, send: Send) -> None:
        cors = []
        try:
            body = await read_body(scope, receive)
            environ = wsgi.build_environ(scope, body)
            sender = RequestInfo.from_environ(environ)
            reply = await self._answer(scope, environ, sender, body)
            if reply.rest and scope["method"] == "GET":
                return await send_in_parts(reply, sender, drop_slow_reader(scope, send), scope)
            if reply.feed and scope["method"] == "GET":
                cors = [pair for pair in reply.headers if pair[0].startswith("access-control")]
                with hold_slot(reply.feed.caller):
                    send = drop_slow_reader(scope, send)
                    return await sse.stream(reply.feed, reply, receive, send)
        except Problem as problem:
            reply = refuse(problem, cors, is_graphql=scope["path"].startswith("/graphql"))
        return await reply.send_whole(send)

    async def _answer(
        self, scope: Scope, environ: wsgi.Environ, sender: RequestInfo, body: bytes
    ) -> Reply:
        path, handle = scope["raw_path"], partial(wsgi.call, self._handler, environ, body)

        def handle_if_wanted() -> Reply:
            if has_left(scope):
                raise ConnectionAbortedError
            return handle()

        if path == b"/healthz":
            return ALIVE
        if path in (b"/readyz", b"/metrics"):
            return await run_on(MONITORING, handle_if_wanted)
        if path.startswith(b"/admin"):
            place = Place(_OPERATORS, sender.address, is_shared=True)
            return await serving.run_in_turn(place, handle_if_wanted)
        kind = wsgi.classify(environ, body)
        # A move is played even if its client has gone, since a retry would arrive later.
        work = handle if isinstance(kind, Move) else handle_if_wanted
        return await serving.serve(sender, work, kind)
