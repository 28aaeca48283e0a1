"""Keeping one player's streams from delaying everybody else's."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from weakref import WeakValueDictionary

from api.live.meter import Meter
from games.accounts.callers import Caller

# Fields that load rows run on a thread, where the loop's clock misses them. Their cost stands in.
SECONDS_FOR_EACH_COST = 0.00001

_used = Meter(share=0.05, burst_seconds=0.15)
_reading: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


def take_turn(caller: Caller) -> AbstractAsyncContextManager[None]:
    """A player's streams read one at a time, so each player has one place in the queue."""
    if caller.player is None:
        return nullcontext()
    return _reading.setdefault(caller.player.pk, asyncio.Lock())


@asynccontextmanager
async def pace(caller: Caller, cost: int) -> AsyncIterator[None]:
    """Wrap the work on one item. A player who is over their share of the event loop waits first."""
    account = caller.app.pk, caller.player and caller.player.pk
    while caller.player and (seconds := _used.find_wait(account)):
        await asyncio.sleep(seconds)
    # Counted ahead, since the player's other subscriptions may run while this one awaits a thread.
    estimate, began = cost * SECONDS_FOR_EACH_COST, time.thread_time()
    _used.add(account, estimate)
    yield
    _used.add(account, max(0, time.thread_time() - began - estimate))
