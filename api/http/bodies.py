"""Reading a request's whole body on the event loop."""

import asyncio
from functools import partial

from django.conf import settings

from api.http import callers, errors, serving, wsgi
from api.http.asgi import Receive, Scope
from api.http.callers import RequestInfo
from api.http.permissions import ManagesApp
from games.common.errors import Code, Problem


async def read_body(scope: Scope, receive: Receive) -> bytes:
    limit, seconds = await _find_limit(scope), settings.KINGDOM_BODY_SECONDS
    length = int(dict(scope["headers"]).get(b"content-length", 0))
    if length > limit:
        raise errors.refuse_size(limit)
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ConnectionAbortedError
                body += message.get("body", b"")
                if len(body) > limit:
                    raise errors.refuse_size(limit)
                if not message.get("more_body"):
                    break
    except TimeoutError:
        detail = f"The body did not arrive within {seconds} seconds."
        raise Problem(Code.REQUEST_TIMEOUT, detail, seconds=seconds) from None
    if len(body) < length:
        detail = f"Only {len(body)} of the body's {length} bytes arrived; send it again."
        raise Problem(Code.INVALID_REQUEST, detail)
    return bytes(body)


async def _find_limit(scope: Scope) -> int:
    """The most bytes that this request's body may have.

    `PUT /app/config` has a larger limit. Its key is checked before the body is read, so that a
    stranger can't make the server hold that much.
    """
    limit: int = settings.KINGDOM_MAX_BODY_BYTES
    if scope["method"] == "PUT" and scope["raw_path"].rstrip(b"/") == b"/api/v1/app/config":
        sender = RequestInfo.from_environ(wsgi.build_environ(scope, b""))
        length = dict(scope["headers"]).get(b"content-length")
        if length is None or int(length) > min(limit, settings.KINGDOM_MAX_CONFIG_BYTES):
            await serving.serve(sender, partial(_require_manager, sender))
            limit = settings.KINGDOM_MAX_CONFIG_BYTES
    return limit


def _require_manager(sender: RequestInfo) -> None:
    try:
        ManagesApp().check(callers.admit(sender))
    except Exception as error:
        raise errors.to_problem(error) from None
