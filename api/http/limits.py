"""Rate limits: atomic, and shared through Redis. While Redis is away, each process counts alone."""

import ipaddress
import math
import threading
import time
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from django.conf import settings
from redis.commands.core import Script

from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.models import App
from games.runtime import broker

MINUTE, HOUR = 60, 3600

# A window opens with its first request. One round trip counts in each budget until one is used
# up, and returns that budget's index and the milliseconds left. Rate-limit libraries need one
# trip for each budget.
_SCRIPT = """
for place, key in ipairs(KEYS) do
    local count = redis.call('INCR', key)
    if count == 1 then redis.call('EXPIRE', key, ARGV[2 * place]) end
    if count > tonumber(ARGV[2 * place - 1]) then return {place, redis.call('PTTL', key)} end
end
return {0, 0}
"""


class Budget(NamedTuple):
    name: str
    owner: str
    requests: int
    seconds: int = MINUTE


class LocalWindows:
    """The script above, for one process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._windows: dict[tuple[str, str], tuple[int, float]] = {}
        self._tidy_at = 0.0

    def count(self, budgets: Sequence[Budget]) -> tuple[int, float]:
        now = time.monotonic()
        with self._lock:
            if now > self._tidy_at:
                self._windows = {key: w for key, w in self._windows.items() if w[1] > now}
                self._tidy_at = now + MINUTE
            for place, (name, owner, requests, seconds) in enumerate(budgets, start=1):
                count, closes_at = self._windows.get((name, owner), (0, 0.0))
                if closes_at <= now:
                    count, closes_at = 0, now + seconds
                self._windows[name, owner] = count + 1, closes_at
                if count >= requests:
                    return place, 1000 * (closes_at - now)
        return 0, 0


_LOCAL = LocalWindows()


def charge_caller(caller: Caller) -> None:
    """A player's own limit comes first, so that a player who is over it costs the app nothing."""
    app = caller.app
    shared = Budget("app", app.slug, app.requests_per_minute or settings.KINGDOM_RATE_PER_APP)
    if caller.player is None:
        return _charge(shared)
    own = Budget("player", f"{app.slug}:{caller.player.pk}", settings.KINGDOM_RATE_PER_PLAYER)
    return _charge(own, _get_guests_budget(app) if caller.is_guest else shared)


def charge_anonymous(address: str) -> None:
    """For a request with no valid credential."""
    _charge(Budget("address", _find_network(address), settings.KINGDOM_RATE_PER_ADDRESS))


def charge_sign_up(app: App, address: str) -> None:
    owner = f"{app.slug}:{_find_network(address)}"
    _charge(
        Budget("sign_ups", owner, settings.KINGDOM_SIGN_UPS_PER_HOUR, HOUR), _get_guests_budget(app)
    )


def _get_guests_budget(app: App) -> Budget:
    return Budget("guests", app.slug, settings.KINGDOM_RATE_FOR_GUESTS)


def _charge(*budgets: Budget) -> None:
    counted = broker.attempt(partial(_count_in_redis, budgets)) if settings.REDIS_URL else None
    place, milliseconds = counted or _LOCAL.count(budgets)
    if place:
        name, _, requests, seconds = budgets[place - 1]
        wait = max(1, math.ceil(milliseconds / 1000))
        detail = f"The {name} limit of {requests} in {seconds} seconds is used up; wait {wait} s."
        raise Problem(
            Code.RATE_LIMITED,
            detail,
            limit=name,
            requests=requests,
            seconds=seconds,
            retry_after=wait,
        )


def _count_in_redis(budgets: Sequence[Budget]) -> tuple[int, float]:
    keys = [f"{settings.KINGDOM_REDIS_PREFIX}rate:{b.name}:{b.owner}" for b in budgets]
    limits = [number for budget in budgets for number in (budget.requests, budget.seconds)]
    place, milliseconds = _get_script()(keys, limits)
    return place, milliseconds


@cache
def _get_script() -> Script:
    return broker.get_redis().register_script(_SCRIPT)


def _find_network(address: str) -> str:
    """One customer usually holds a whole /64 of IPv6."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
