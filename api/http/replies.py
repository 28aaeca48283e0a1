"""Answers that are given on the event loop, without Django's handler."""

import json
from typing import Any, NamedTuple

from django.http import StreamingHttpResponse

from api.http import errors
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


class LongResponse(StreamingHttpResponse):
    """An answer that is too long to hold. Each of its parts queues for a thread by itself."""


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    feed: Feed[Any] | None = None
    # A long answer, whose body has not been read yet.
    rest: LongResponse | None = None

    def encode_headers(self) -> list[tuple[bytes, bytes]]:
        return [(k.lower().encode("latin-1"), v.strip().encode("latin-1")) for k, v in self.headers]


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
        if is_graphql:
            response.content = json.dumps({"errors": [errors.describe_for_graphql(problem)]})
            response["Content-Type"] = "application/json"
    return Reply(
        response.status_code, [*response.items(), *(headers or _ANY_ORIGIN)], response.content
    )
