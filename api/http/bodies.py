"""Reading a request's whole body on the event loop."""

import asyncio

from django.conf import settings

from api.http import errors
from api.http.asgi import Receive, Scope
from games.common.errors import Code, Problem


async def read_body(scope: Scope, receive: Receive) -> bytes:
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
