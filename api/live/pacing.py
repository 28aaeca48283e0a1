"""Keeping one person's streams from delaying everybody else's."""

import asyncio
import time
from collections.abc import AsyncIterator, Hashable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from weakref import WeakValueDictionary

from api.live.meter import Meter
from games.accounts.callers import Caller

# Fields that load rows run on a thread, where the loop's clock misses them. Their cost stands in.
SECONDS_FOR_EACH_COST = 0.00001

_used = Meter(share=0.05, burst_seconds=0.15)
# Addresses are cheap, so all of the public together has a share too.
_used_by_public = Meter(share=0.2, burst_seconds=0.5)
_reading: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()


def take_turn(caller: Caller) -> AbstractAsyncContextManager[None]:
    """One person's streams read one at a time, so each person has one place in the queue."""
    if caller.is_app:
        return nullcontext()
    return _reading.setdefault(_name_person(caller), asyncio.Lock())


@asynccontextmanager
async def pace(caller: Caller, cost: int) -> AsyncIterator[None]:
    """Wrap the work on one item. A person who is over their share of the event loop waits first."""
    accounts = [] if caller.is_app else [(_used, _name_person(caller))]
    if caller.is_public:
        accounts.append((_used_by_public, "public"))
    while seconds := max((meter.find_wait(name) for meter, name in accounts), default=0):
        await asyncio.sleep(seconds)

    def count(seconds: float) -> None:
        for meter, name in accounts:
            meter.add(name, seconds)

    # Counted ahead, since their other subscriptions may run while this one awaits a thread.
    estimate, began = cost * SECONDS_FOR_EACH_COST, time.thread_time()
    count(estimate)
    yield
    count(max(0, time.thread_time() - began - estimate))


def _name_person(caller: Caller) -> Hashable:
    """A player, or else a visitor, who is known only by their address."""
    return caller.player.pk if caller.player else caller.credential
