"""Calling Redis. Players can move without it, so a failure is logged and not raised."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from redis import ConnectionError as RedisConnectionError
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

TIMEOUTS: dict[str, Any] = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}
SKIP_SECONDS = 2

T = TypeVar("T")

_skip_until = 0.0


@cache
def get_redis() -> Redis:
    # One more try covers a connection that Redis closed while it was idle.
    retry = Retry(NoBackoff(), 1, (RedisConnectionError,))
    return Redis.from_url(settings.REDIS_URL, retry=retry, **TIMEOUTS)


def attempt(call: Callable[[], T]) -> T | None:
    """Make a call to the broker, or give None.

    This is a circuit breaker: after a failure, calls are skipped for a moment, so that a frozen
    Redis makes one request wait for a time-out and not all of them.
    """
    global _skip_until
    if time.monotonic() < _skip_until:
        return None
    try:
        return call()
    except Exception as error:
        _skip_until = time.monotonic() + SKIP_SECONDS
        logger.warning("Carrying on without the broker: %s", error)
        return None
