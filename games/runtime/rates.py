"""Rate limits: atomic, and shared through Redis. While Redis is away, each process counts alone.

A budget is counted in windows that open with their first request. Several callers may share one.
Once it is used up, it refuses only those who have had their fair share of it.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from django.conf import settings
from redis.commands.core import Script

from games.common.errors import Code, Problem
from games.models import Player
from games.runtime import broker

MINUTE, HOUR, DAY = 60, 3600, 86_400

# A window is a hash of each caller's count, with the total under the empty name. One round trip
# counts in each budget until one refuses, and returns that budget's place and the milliseconds
# left. Rate-limit libraries need a trip for each budget, and know no shares.
_SCRIPT = """
local caller, cost = ARGV[1], tonumber(ARGV[2])
for place, key in ipairs(KEYS) do
    local limit = tonumber(ARGV[2 * place + 1])
    local total = redis.call('HINCRBY', key, '', cost) - cost
    local own = redis.call('HINCRBY', key, caller, cost) - cost
    if total == 0 then redis.call('EXPIRE', key, ARGV[2 * place + 2]) end
    if total >= limit and own * (redis.call('HLEN', key) - 1) >= limit then
        return {place, redis.call('PTTL', key)}
    end
end
return {0, 0}
"""


class Budget(NamedTuple):
    name: str
    owner: str
    requests: int
    seconds: int = MINUTE


class LocalWindows:
    """Does what the Redis script does, but counts only within this process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._windows: dict[tuple[str, str], tuple[Counter[str], float]] = {}
        self._tidy_at = 0.0

    def count(self, caller: str, cost: int, budgets: Sequence[Budget]) -> tuple[int, float]:
        now = time.monotonic()
        with self._lock:
            if now > self._tidy_at:
                self._windows = {key: w for key, w in self._windows.items() if w[1] > now}
                self._tidy_at = now + MINUTE
            for place, (name, owner, limit, seconds) in enumerate(budgets, start=1):
                counts, closes_at = self._windows.get((name, owner), (Counter(), now))
                if closes_at <= now:
                    counts, closes_at = self._windows[name, owner] = Counter(), now + seconds
                total, own = counts[""], counts[caller]
                counts.update({"": cost, caller: cost})
                if total >= limit and own * (len(counts) - 1) >= limit:
                    return place, 1000 * (closes_at - now)
        return 0, 0


_LOCAL = LocalWindows()


def charge(caller: str, *budgets: Budget, cost: int = 1) -> None:
    """Draw on each budget in turn. Raises `rate_limited` at the first that refuses the caller."""
    in_redis = partial(_count_in_redis, caller, cost, budgets)
    counted = broker.attempt(in_redis) if settings.REDIS_URL else None
    place, milliseconds = counted or _LOCAL.count(caller, cost, budgets)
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


def charge_player(player: Player, name: str, limit: int, seconds: int) -> None:
    """Draw on a budget that is one player's alone."""
    # After a restore, another player may get the same primary key, but not the same creation time.
    owner = f"{player.pk}:{player.created_at.timestamp()}"
    charge(owner, Budget(name, owner, limit, seconds))


def _count_in_redis(caller: str, cost: int, budgets: Sequence[Budget]) -> tuple[int, float]:
    keys = [f"{settings.KINGDOM_REDIS_PREFIX}budget:{b.name}:{b.owner}" for b in budgets]
    limits = [number for budget in budgets for number in (budget.requests, budget.seconds)]
    place, milliseconds = _get_script()(keys, [caller, cost, *limits])
    return place, milliseconds


@cache
def _get_script() -> Script:
    return broker.get_redis().register_script(_SCRIPT)
