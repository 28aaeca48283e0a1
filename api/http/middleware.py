import logging
import math
import re
import time
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache, partial

from django.http import HttpRequest, HttpResponse

from api.http.request_ids import begin_request
from games.play import batches
from games.runtime import counters

Handler = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger("kingdom.requests")

BUCKETS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, math.inf)
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})


def observe_request(get_response: Handler) -> Handler:
    """Give each request an id, count it and log it.

    Only the route's pattern is recorded, since a path holds players' ids and invite codes.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        request_id = begin_request()
        response = get_response(request)
        response["X-Request-Id"] = request_id
        batches.when_answered(partial(_record, request, response.status_code, began, request_id))
        return response

    return middleware


def _record(request: HttpRequest, status: int, began: float, own_id: str) -> None:
    seconds, (method, route) = time.perf_counter() - began, name_request(request)
    counters.count("requests", method, route, status)
    counters.count("durations", BUCKETS[bisect_left(BUCKETS, seconds)])
    counters.count("durations", "microseconds", amount=round(seconds * 1e6))
    facts = {"method": method, "route": route, "status": status, "ms": round(seconds * 1e3, 1)}
    logger.info("%s %s %s", method, route, status, extra={"facts": facts | {"request_id": own_id}})


def name_request(request: HttpRequest) -> tuple[str, str]:
    """Its method and its route's pattern. Neither holds any text of the caller's."""
    method = request.method if request.method in _METHODS else "OTHER"
    return method, _name_route(request.resolver_match.route) if request.resolver_match else "other"


@lru_cache(maxsize=512)
def _name_route(pattern: str) -> str:
    if pattern.startswith("admin"):
        return "/admin"
    return "/" + re.sub(r"\(\?P<(\w+)>[^)]*\)", r"{\1}", pattern).removesuffix("/?$").replace(
        "\\", ""
    ).strip("^")
