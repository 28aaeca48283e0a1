"""Rate limits: atomic, and shared through Redis. While Redis is away, each process counts alone.

A budget is counted in windows that open with their first request. Several callers may share one.
Once it is used up, it refuses only those who have had their fair share of it.
"""

import json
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

# A window is a hash of each caller's count, with the total under the empty name. For each charge,
# this counts in each budget until one refuses, and returns that budget's place and the milliseconds
# left. Rate-limit libraries need a round trip for each budget, and know no shares.
_SCRIPT = """
local function count(caller, budgets, cost)
    for place, budget in ipairs(budgets) do
        local name, owner, limit, seconds = unpack(budget)
        local key = ARGV[1] .. name .. ':' .. owner
        local total = redis.call('HINCRBY', key, '', cost) - cost
        local own = redis.call('HINCRBY', key, caller, cost) - cost
        if total == 0 then redis.call('EXPIRE', key, seconds) end
        if total >= limit and own * (redis.call('HLEN', key) - 1) >= limit then
            return {place, redis.call('PTTL', key)}
        end
    end
    return {0, 0}
end
local outcomes = {}
for number, charge in ipairs(cjson.decode(ARGV[2])) do outcomes[number] = count(unpack(charge)) end
return outcomes
"""


class Budget(NamedTuple):
    name: str
    owner: str
    requests: int
    seconds: int = MINUTE


class Charge(NamedTuple):
    caller: str
    budgets: Sequence[Budget]
    cost: int = 1


class LocalWindows:
    """Does what the Redis script does, but counts only within this process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._windows: dict[tuple[str, str], tuple[Counter[str], float]] = {}
        self._tidy_at = 0.0

    def count(self, caller: str, budgets: Sequence[Budget], cost: int) -> tuple[int, float]:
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


def charge(one: Charge) -> None:
    """Draw on each budget in turn. Raises `rate_limited` at the first that refuses the caller."""
    if refusal := charge_all([one])[0]:
        raise refusal


def charge_all(charges: Sequence[Charge]) -> list[Problem | None]:
    """Make any number of charges in one round trip, and give the refusal of each."""
    counted = broker.attempt(partial(_count_in_redis, charges)) if settings.REDIS_URL else None
    counted = counted or [_LOCAL.count(*one) for one in charges]
    return [
        _refuse(one.budgets[place - 1], milliseconds) if place else None
        for one, (place, milliseconds) in zip(charges, counted, strict=True)
    ]


def charge_player(player: Player, name: str, limit: int, seconds: int) -> None:
    """Draw on a budget that is one player's alone."""
    # After a restore, another player may get the same primary key, but not the same creation time.
    owner = f"{player.pk}:{player.created_at.timestamp()}"
    charge(Charge(owner, [Budget(name, owner, limit, seconds)]))


def _refuse(budget: Budget, milliseconds: float) -> Problem:
    (name, _, requests, seconds), wait = budget, max(1, math.ceil(milliseconds / 1000))
    detail = f"The {name} limit of {requests} in {seconds} seconds is used up; wait {wait} s."
    return Problem(
        Code.RATE_LIMITED, detail, limit=name, requests=requests, seconds=seconds, retry_after=wait
    )


def _count_in_redis(charges: Sequence[Charge]) -> list[tuple[int, float]]:
    prefix = f"{settings.KINGDOM_REDIS_PREFIX}budget:"
    counted: list[tuple[int, float]] = _get_script()(args=[prefix, json.dumps(charges)])
    return counted


@cache
def _get_script() -> Script:
    return broker.get_redis().register_script(_SCRIPT)
