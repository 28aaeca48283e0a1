"""Rate limits: atomic, and shared through Redis. While Redis is away, each process counts alone."""

import ipaddress
import math
import time
from functools import cache, partial
from typing import NamedTuple

from django.conf import settings
from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter

from games import broker
from games.access import Caller
from games.errors import Code, Problem
from games.models import App

MINUTE, HOUR = 60, 3600

_LOCAL = FixedWindowRateLimiter(MemoryStorage())


class Budget(NamedTuple):
    name: str
    owner: str
    requests: int
    seconds: int = MINUTE


def charge_caller(caller: Caller) -> None:
    """A player's own limit comes first, so that a player who is over it costs the app nothing."""
    app = caller.app
    if caller.player:
        _charge(
            Budget("player", f"{app.slug}:{caller.player.pk}", settings.KINGDOM_RATE_PER_PLAYER)
        )
    if caller.is_guest:
        _charge(_get_guests_budget(app))
    else:
        _charge(Budget("app", app.slug, app.requests_per_minute or settings.KINGDOM_RATE_PER_APP))


def charge_stranger(address: str) -> None:
    """For a request with no valid credential."""
    _charge(Budget("address", _find_network(address), settings.KINGDOM_RATE_PER_ADDRESS))


def charge_sign_up(app: App, address: str) -> None:
    owner = f"{app.slug}:{_find_network(address)}"
    _charge(Budget("sign_ups", owner, settings.KINGDOM_SIGN_UPS_PER_HOUR, HOUR))
    _charge(_get_guests_budget(app))


def _get_guests_budget(app: App) -> Budget:
    return Budget("guests", app.slug, settings.KINGDOM_RATE_FOR_GUESTS)


def _charge(budget: Budget) -> None:
    wait = broker.attempt(partial(_count, budget, shared=True)) if settings.REDIS_URL else None
    if wait := _count(budget, shared=False) if wait is None else wait:
        name, _, requests, seconds = budget
        detail = f"The {name} limit of {requests} in {seconds} seconds is used up; wait {wait} s."
        raise Problem(
            Code.RATE_LIMITED,
            detail,
            limit=name,
            requests=requests,
            seconds=seconds,
            retry_after=wait,
        )


def _count(budget: Budget, *, shared: bool) -> int:
    """Count one request. Gives 0 if it is allowed, or else the seconds until one is."""
    limiter = _get_shared_limiter() if shared else _LOCAL
    key = (RateLimitItemPerSecond(budget.requests, budget.seconds), budget.name, budget.owner)
    if limiter.hit(*key):
        return 0
    # Redis rounds the time that is left to the nearest second, which can be too soon.
    wait = limiter.get_window_stats(*key).reset_time - time.time() + (0.5 if shared else 0)
    return min(max(1, math.ceil(wait)), budget.seconds)


@cache
def _get_shared_limiter() -> FixedWindowRateLimiter:
    pool, prefix = broker.get_redis().connection_pool, f"{settings.KINGDOM_REDIS_PREFIX}rate"
    return FixedWindowRateLimiter(RedisStorage(settings.REDIS_URL, pool, key_prefix=prefix))


def _find_network(address: str) -> str:
    """One customer usually holds a whole /64 of IPv6."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
