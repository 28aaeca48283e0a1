"""Redis, as something that play can do without."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

TIMEOUTS: dict[str, Any] = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}
REST_SECONDS = 2

T = TypeVar("T")

_resting_until = 0.0


@cache
def get_redis() -> Redis:
    return Redis.from_url(settings.REDIS_URL, retry=Retry(NoBackoff(), 0), **TIMEOUTS)


def attempt(call: Callable[[], T]) -> T | None:
    """Make a call to the broker, or give None.

    After a failure it is left alone for a moment, so that a frozen Redis costs one request a
    time-out and not each of them.
    """
    global _resting_until
    if time.monotonic() < _resting_until:
        return None
    try:
        return call()
    except Exception as error:
        _resting_until = time.monotonic() + REST_SECONDS
        logger.warning("Carrying on without the broker: %r", error)
        return None
