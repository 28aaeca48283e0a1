"""Sending an answer that is made as it goes, so that it holds neither memory nor a thread."""

import asyncio
import time
from collections.abc import Iterator
from functools import partial

from api.http import serving
from api.http.asgi import Scope, Send, has_left
from api.http.callers import RequestInfo
from api.http.errors import RETRY_SECONDS
from api.http.replies import Reply
from games.common.errors import Code, Problem

SECONDS_FOR_A_PART = 0.05


async def send_in_parts(reply: Reply, sender: RequestInfo, send: Send, scope: Scope) -> None:
    """If a part fails, the server closes the connection, so the client sees that it is cut off."""
    read = partial(_read_part, iter(reply.rest or ()))
    headers = reply.encode_headers()
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})
    has_more = True
    while has_more and not has_left(scope):
        try:
            body, has_more = await serving.serve(sender, read)
        except Problem as problem:
            if problem.code not in (Code.OVERLOADED, Code.RATE_LIMITED):
                raise RuntimeError("A long answer was refused after it had begun.") from problem
            # The answer has begun, so the client can't be told to try again. We do that for it.
            await asyncio.sleep(RETRY_SECONDS)
        else:
            await send({"type": "http.response.body", "body": body, "more_body": has_more})


def _read_part(chunks: Iterator[bytes]) -> tuple[bytes, bool]:
    part, stop_at = b"", time.monotonic() + SECONDS_FOR_A_PART
    for chunk in chunks:
        part += chunk
        if time.monotonic() > stop_at:
            return part, True
    return part, False
