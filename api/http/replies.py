"""Answers that the event loop sends, and those that it makes without Django's handler."""

import json
from http import HTTPStatus
from typing import Any, NamedTuple

from django.http import HttpResponse, StreamingHttpResponse

from api.http import errors
from api.http.asgi import Send
from api.http.request_ids import begin_request
from games.common.errors import Code, Problem
from games.runtime import counters
from games.streams.feeds import Feed

# Which origins are allowed is in the database. These errors hold nothing of any app, so every page
# may read them.
_ANY_ORIGIN = [
    ("Access-Control-Allow-Origin", "*"),
    ("Access-Control-Expose-Headers", "retry-after, x-request-id"),
]
EVENT_STREAM = "text/event-stream"
_BODILESS = (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED)


class LongResponse(StreamingHttpResponse):
    """An answer that is too long to hold. Each of its parts queues for a thread by itself."""


class StreamResponse(HttpResponse):
    """What a view returns once it has authorised a stream. The event loop sends the rest.

    With a `first_id`, an `EventSource` that is cut off before its first event can resume too.
    """

    def __init__(self, feed: Feed[Any], first_id: int | str | None = None) -> None:
        opening = ": open\n\n" if first_id is None else f": open\nid: {first_id}\n\n"
        # The header keeps nginx from holding events back.
        super().__init__(opening, content_type=EVENT_STREAM, headers={"X-Accel-Buffering": "no"})
        self.feed = feed


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    feed: Feed[Any] | None = None
    # A long answer, whose body has not been read yet.
    rest: LongResponse | None = None

    def encode_headers(self) -> list[tuple[bytes, bytes]]:
        return [(k.lower().encode("latin-1"), v.strip().encode("latin-1")) for k, v in self.headers]

    async def send_whole(self, send: Send) -> None:
        headers = self.encode_headers()
        if self.status not in _BODILESS and all(name != b"content-length" for name, _ in headers):
            headers.append((b"content-length", b"%d" % len(self.body)))
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body})


ALIVE = Reply(
    200, [("Content-Type", "application/json"), ("Cache-Control", "no-store")], b'{"status": "ok"}'
)


def refuse(problem: Problem, headers: list[tuple[str, str]], *, is_graphql: bool) -> Reply:
    """An error that arose outside Django."""
    request_id = begin_request()
    response = errors.answer(problem)
    response["X-Request-Id"] = request_id
    if problem.code is Code.OVERLOADED:
        counters.count("shed_requests", "overloaded")
    if is_graphql and problem.code in (Code.OVERLOADED, Code.RATE_LIMITED, Code.UNAVAILABLE):
        response.content = json.dumps({"errors": [errors.describe_for_graphql(problem)]})
        response["Content-Type"] = "application/json"
    return Reply(
        response.status_code, [*response.items(), *(headers or _ANY_ORIGIN)], response.content
    )
