"""Deciding which request gets a thread next, and which are turned away.

Moves go first, apps take turns, and no app gets every thread. A burst is queued, and drains by
itself. Under lasting overload a long queue would never drain, and clients would give up before
their answers came. So once a request has been shed, its kind gets a shorter queue for a while.
"""

import asyncio
import time
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from django.conf import settings

from games.common.errors import Code, Problem

T = TypeVar("T")

# A burst of this many is queued, whatever recent requests have taken.
MIN_QUEUE = 32
MAX_QUEUE = 1000
# For this long after a request is shed, its kind waits only this share of `KINGDOM_QUEUE_SECONDS`.
OVERLOAD_SECONDS, OVERLOAD_SHARE = 30, 0.5
SIGN_IN_THREADS = 3
# One request that stalled says little about the next.
_LONGEST_SAMPLE_SECONDS = 0.5


class Priority(IntEnum):
    MOVE = 0
    SMALL = 1
    # Lists, pictures, records and GraphQL queries, whose cost has no small bound.
    BULK = 2


# Which kind is looked at first, turn by turn. Moves always first would starve all else.
_ORDERS = [
    sorted(Priority, key=lambda priority: priority is not first)
    for first in (*[Priority.MOVE] * 3, Priority.SMALL, *[Priority.MOVE] * 3, Priority.BULK)
]
# A kind of request is urgent once one of them has waited for this share of its longest wait.
# Urgent kinds go first. Otherwise other requests would be shed while moves still had time to wait.
_URGENT_AFTER = {Priority.MOVE: 0.5, Priority.SMALL: 0.25, Priority.BULK: 0.5}


class Withdrawn(ConnectionAbortedError):
    """The job was no longer wanted when its turn came, as when its client has left."""


class Job(NamedTuple):
    priority: Priority
    # The app, or some other name for those who share a queue.
    tenant: Hashable = None
    # The game that it will lock. Other jobs for that game wait in the queue, and hold no thread.
    game: str | None = None
    # Whether it may wait for an identity provider.
    calls_out: bool = False
    # Whether it plays actions in that game.
    is_move: bool = False
    # It takes its place in the queue as if it had come this many seconds later.
    handicap: float = 0

    @property
    def move(self) -> str | None:
        return self.game if self.is_move else None


@dataclass(eq=False, slots=True)
class _Call:
    job: Job
    limits: dict[Hashable, int]
    work: Callable[[], Any]
    is_abandoned: Callable[[], bool]
    # The only thing that its caller awaits, so a request wakes its task just once.
    outcome: asyncio.Future[Any]
    place: float
    # Set while it is queued.
    timer: asyncio.TimerHandle | None = None


class Dispatcher:
    """Only the event loop touches its counts and queues."""

    def __init__(self, threads: int) -> None:
        self._threads, self._all_but_one = threads, max(1, threads - 1)
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix="web")
        self._running: Counter[Hashable] = Counter()
        self._queues: list[dict[Hashable, deque[_Call]]] = [{} for _ in Priority]
        self._turn = 0
        self._mean_seconds = [0.01 for _ in Priority]
        self._overloaded_until = [0.0 for _ in Priority]

    async def run(
        self, job: Job, work: Callable[[], T], is_abandoned: Callable[[], bool] = bool
    ) -> T:
        """Raises `overloaded`, or `Withdrawn` if the job is abandoned before it starts.

        A caller that is cancelled does not free a thread that is still at work.
        """
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        in_context = partial(copy_context().run, work)
        call = _Call(
            job,
            self._list_limits(job),
            in_context,
            is_abandoned,
            outcome,
            time.monotonic() + job.handicap,
        )
        if self._fits(call.limits):
            self._start(call)
        else:
            self._enqueue(call)
        try:
            return await outcome
        finally:
            # These refer to any error, whose traceback refers back to this frame. That cycle would
            # keep the request and its body in memory until the next garbage collection.
            del outcome, call

    def _list_limits(self, job: Job) -> dict[Hashable, int]:
        """The counts that a job adds to while it runs, each with its greatest value."""
        all_but_one = self._all_but_one
        limits: dict[Hashable, int] = {"all": self._threads, ("tenant", job.tenant): all_but_one}
        if job.priority is not Priority.MOVE:
            limits["not moves"] = all_but_one
            limits["not moves", job.tenant] = max(1, all_but_one - 1)
        if job.priority is Priority.BULK:
            limits["bulk", job.tenant] = max(1, self._threads // 2)
        if job.game:
            limits["game", job.tenant, job.game] = 1
        return limits

    def _fits(self, limits: dict[Hashable, int]) -> bool:
        return all(self._running.get(name, 0) < most for name, most in limits.items())

    def _enqueue(self, call: _Call) -> None:
        job, seconds = call.job, self._find_longest_wait(call.job.priority)
        queue = self._queues[job.priority].setdefault(job.tenant, deque())
        ahead = bisect_right(queue, call.place, key=lambda waiter: waiter.place)
        if ahead >= MIN_QUEUE:
            threads = min(self._list_limits(job._replace(game=None)).values())
            expected_wait = ahead * self._mean_seconds[job.priority] / threads
            # Shedding a move costs more than shedding a read, since its time must be given back.
            if ahead >= MAX_QUEUE or expected_wait > (seconds if job.is_move else seconds / 2):
                raise self._shed(job)
        queue.insert(ahead, call)
        call.timer = call.outcome.get_loop().call_later(seconds, self._expire, call, queue)

    def _expire(self, call: _Call, queue: deque[_Call]) -> None:
        queue.remove(call)
        # The timer refers back to the call, and that cycle would keep the request in memory.
        call.timer = None
        _settle(call, None, self._shed(call.job))

    def _shed(self, job: Job) -> Problem:
        self._overloaded_until[job.priority] = time.monotonic() + OVERLOAD_SECONDS
        detail = "The server has more requests than it can answer in time; try again shortly."
        return Problem(Code.OVERLOADED, detail)

    def _find_longest_wait(self, priority: Priority) -> float:
        is_overloaded = time.monotonic() < self._overloaded_until[priority]
        return settings.KINGDOM_QUEUE_SECONDS * (OVERLOAD_SHARE if is_overloaded else 1)

    def _start(self, call: _Call) -> None:
        if call.timer:
            call.timer.cancel()
        if call.outcome.cancelled() or call.is_abandoned():
            _settle(call, None, Withdrawn())
            return
        for name in call.limits:
            self._running[name] += 1
        self._executor.submit(self._work, call, time.monotonic())

    def _work(self, call: _Call, began: float) -> None:
        """The one method that runs on a thread."""
        result, error = None, None
        try:
            result = call.work()
        except BaseException as raised:
            error = raised
        call.outcome.get_loop().call_soon_threadsafe(self._finish, call, began, result, error)

    def _finish(self, call: _Call, began: float, result: Any, error: BaseException | None) -> None:
        priority, seconds = (
            call.job.priority,
            min(time.monotonic() - began, _LONGEST_SAMPLE_SECONDS),
        )
        self._mean_seconds[priority] += (seconds - self._mean_seconds[priority]) / 20
        for name in call.limits:
            if (count := self._running.pop(name)) > 1:
                self._running[name] = count - 1
        while self._running["all"] < self._threads and (waiter := self._take_next()):
            self._start(waiter)
        _settle(call, result, error)

    def _take_next(self) -> _Call | None:
        order = _ORDERS[self._turn % len(_ORDERS)]
        for priority in sorted(order, key=self._is_urgent, reverse=True):
            queues = self._queues[priority]
            for tenant, queue in list(queues.items()):
                if not queue:
                    del queues[tenant]
                elif self._running["tenant", tenant] >= self._all_but_one:
                    continue
                elif waiter := next((w for w in queue if self._fits(w.limits)), None):
                    queue.remove(waiter)
                    self._turn += 1
                    # To the back of the line of tenants.
                    queues[tenant] = queues.pop(tenant)
                    return waiter
        return None

    def _is_urgent(self, priority: Priority) -> bool:
        since = time.monotonic() - _URGENT_AFTER[priority] * self._find_longest_wait(priority)
        return any(queue and queue[0].place < since for queue in self._queues[priority].values())


def dispatch(
    job: Job, work: Callable[[], T], is_abandoned: Callable[[], bool] = bool
) -> Awaitable[T]:
    return _get_dispatcher(job.calls_out).run(job, work, is_abandoned)


@cache
def _get_dispatcher(calls_out: bool) -> Dispatcher:
    """Sign-ins have threads of their own, so that a provider which hangs delays nothing else."""
    return Dispatcher(SIGN_IN_THREADS if calls_out else settings.KINGDOM_WEB_THREADS)


def _settle(call: _Call, result: Any, error: BaseException | None) -> None:
    if call.outcome.cancelled():
        return
    if error:
        call.outcome.set_exception(error)
    else:
        call.outcome.set_result(result)
