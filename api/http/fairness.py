"""Sharing a web process between the callers of one app.

The more requests a caller has open, the further back the next one queues. A player who keeps
sending costly or refused requests, or many at once, is moved to the slow lane, which is one thread
that all such callers share. Their moves are measured apart, so that they can still play.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import TypeVar

from api.http import refunds, tenants
from api.http.callers import RequestInfo
from api.http.dispatcher import Dispatcher, Job, Priority, Withdrawn, dispatch
from api.http.limits import find_network
from api.http.meter import Meter
from api.http.replies import Reply
from games.common.errors import Code, Problem

T = TypeVar("T")

# How far back in the queue a request goes for each of its sender's that has no answer yet.
HANDICAP_SECONDS = 0.1
# If a player already has this many requests open, all the CPU of another counts against them.
MANY_REQUESTS = 4
# While moves are late, a player with more than this many other requests open gets the slow lane at
# once. Measuring them first would take seconds that the moves don't have.
FLOOD_REQUESTS = 8
# An ordinary request takes less CPU than this. Only what it takes beyond that counts against it.
FREE_SECONDS, FREE_SECONDS_ON_LOOP = 0.015, 0.001
# What a request counts as if it is over a rate limit, or if the slow lane sheds it. This keeps a
# player in the slow lane for as long as they go on sending more than it can answer.
PENALTY_SECONDS = 0.05
# After each request, the slow lane rests for this many times the CPU that the request took. It
# takes its longest rest whenever a move is late.
REST_FACTOR, LONGEST_REST_SECONDS = 9, 5
# A caller with several requests waits this long to hear that one was shed, so that a flood of
# retries can't keep the event loop busy.
PAUSE_SECONDS = 1

_used = Meter(share=0.05, burst_seconds=0.25)
_parsing = Meter(share=0.01, burst_seconds=0.05)
_unanswered: Counter[Hashable] = Counter()


class SlowLane:
    def __init__(self) -> None:
        self._dispatcher, self._rests_until = Dispatcher(1), 0.0

    async def run(
        self, caller: Hashable, work: Callable[[], T], is_abandoned: Callable[[], bool]
    ) -> T:
        def rest_and_work() -> T:
            # The rest may be extended while the thread sleeps.
            while (seconds := self._rests_until - time.monotonic()) > 0:
                time.sleep(seconds)
            began = time.thread_time()
            try:
                return work()
            finally:
                self._rest(min(REST_FACTOR * (time.thread_time() - began), LONGEST_REST_SECONDS))

        if refunds.is_any_move_late():
            self._rest(LONGEST_REST_SECONDS)
        return await self._dispatcher.run(Job(Priority.BULK, caller), rest_and_work, is_abandoned)

    def _rest(self, seconds: float) -> None:
        self._rests_until = max(self._rests_until, time.monotonic() + seconds)


_slow_lane = SlowLane()


async def serve(
    sender: RequestInfo,
    classify: Callable[[], Job],
    work: Callable[[], T],
    is_abandoned: Callable[[], bool] = bool,
) -> T:
    """Run a request's work on a thread when its turn comes, or raise `overloaded`."""
    tenant = tenants.find(sender.authorization, sender.player_id)
    caller = tenant or find_network(sender.address)
    # An app key alone speaks for all of its app, and has only the app's limits.
    is_metered = tenant is None or tenant.player_id is not None
    job = _classify(caller, classify) if is_metered else classify()
    account, cpu_seconds, is_refused = (caller, job.is_move), 0.0, False

    def measure_work() -> T:
        nonlocal cpu_seconds
        began = time.thread_time()
        try:
            return work()
        finally:
            cpu_seconds = time.thread_time() - began

    def is_over_share() -> bool:
        if not is_metered or job.calls_out:
            return False
        is_flooding = bool(tenant) and not job.is_move and _unanswered[account] > FLOOD_REQUESTS
        return (is_flooding and refunds.is_any_move_late()) or _used.find_wait(account) > 0

    async def run(earlier: int) -> T:
        # A request leaves the usual queue if its sender goes over their share while it waits.
        if not is_over_share():
            queued = job._replace(
                tenant=tenant and tenant.app_pk, handicap=earlier * HANDICAP_SECONDS
            )
            # A move gets no time back if it queued behind another move of the same sender.
            watch = refunds.watch(sender, job) if job.is_move and not earlier else nullcontext()
            with suppress(Withdrawn):
                async with watch:
                    return await dispatch(
                        queued, measure_work, lambda: is_abandoned() or is_over_share()
                    )
        return await _slow_lane.run(caller, measure_work, is_abandoned)

    with _count_unanswered(account) as earlier:
        try:
            result = await run(earlier)
            is_refused = isinstance(result, Reply) and result.status == 429
            return result
        except Problem as problem:
            is_shed = problem.code is Code.OVERLOADED
            is_refused = problem.code is Code.RATE_LIMITED or (is_shed and is_over_share())
            if is_shed and earlier:
                await asyncio.sleep(PAUSE_SECONDS)
            raise
        finally:
            # An address may be many people, who must not pay for each other's requests.
            penalty = PENALTY_SECONDS if is_refused and tenant else 0
            free = 0 if earlier >= MANY_REQUESTS and tenant else FREE_SECONDS
            if is_metered and (excess := max(cpu_seconds - free, penalty)):
                _used.add(account, excess)


def _classify(caller: Hashable, classify: Callable[[], Job]) -> Job:
    """Parsing a long query holds up the event loop, so each caller has a share of that too."""
    began = time.thread_time()
    if _parsing.find_wait(caller):
        return Job(Priority.BULK)
    job = classify()
    if (excess := time.thread_time() - began - FREE_SECONDS_ON_LOOP) > 0:
        _parsing.add(caller, excess)
    return job


@contextmanager
def _count_unanswered(account: Hashable) -> Iterator[int]:
    """Gives how many of the account's requests came before this one and have no answer yet."""
    _unanswered[account] += 1
    try:
        yield _unanswered[account] - 1
    finally:
        _unanswered[account] -= 1
        if not _unanswered[account]:
            del _unanswered[account]
