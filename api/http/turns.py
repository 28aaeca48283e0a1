"""Threads for which callers take turns.

Apps take turns, and so do the callers within an app. A caller with many requests therefore waits
behind their own requests, and nobody else does.
"""

import asyncio
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, NamedTuple, TypeVar

from api.http.errors import RETRY_SECONDS
from games.common.errors import Code, Problem

Work = TypeVar("Work")

# How many requests of one caller may wait: a player, and a caller who speaks for many people.
MAX_WAITING, MAX_WAITING_SHARED = 32, 1000


class Place(NamedTuple):
    """Whose turn a request needs."""

    app: Hashable
    caller: Hashable
    # An app key alone, or an address, stands for many people. It gets a larger share.
    is_shared: bool = False


class _Call(NamedTuple):
    place: Place
    work: Any
    outcome: asyncio.Future[Any]


class Pool(Generic[Work]):
    """A free thread takes up to `at_once` pieces of work, and `run` gives an outcome for each.

    An outcome that is an exception is raised to its caller. Only the event loop touches the queues.
    """

    def __init__(
        self,
        name: str,
        run: Callable[[Sequence[Work]], Sequence[Any]],
        *,
        threads: int = 1,
        at_once: int = 1,
    ) -> None:
        self._run, self._at_once = run, at_once
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._free_threads = threads
        self._shared_running = max(2, threads * at_once - 1)
        self._running: Counter[Place] = Counter()
        # At both levels, whoever has waited longest for a turn comes first.
        self._apps: OrderedDict[Hashable, OrderedDict[Place, deque[_Call]]] = OrderedDict()

    async def submit(self, place: Place, work: Work, seconds: float) -> Any:
        """Raises `overloaded` if the work has not begun after `seconds`."""
        waiting = self._apps.setdefault(place.app, OrderedDict()).setdefault(place, deque())
        if len(waiting) >= (most := MAX_WAITING_SHARED if place.is_shared else MAX_WAITING):
            detail = f"You already have {most} requests waiting; let them finish first."
            raise Problem(
                Code.RATE_LIMITED, detail, limit="waiting", requests=most, retry_after=RETRY_SECONDS
            )
        loop = asyncio.get_running_loop()
        call = _Call(place, work, loop.create_future())
        waiting.append(call)
        timer = loop.call_later(seconds, self._shed, call, waiting)
        self._start_threads()
        try:
            return await call.outcome
        finally:
            timer.cancel()
            # The call refers to any error, whose traceback refers back to this frame. That cycle
            # would keep the request and its body in memory until the next garbage collection.
            del call, timer

    def _shed(self, call: _Call, waiting: deque[_Call]) -> None:
        if call in waiting:
            self._remove(call)
            detail = "The server has more requests than it can answer in time; try again shortly."
            _settle(call, Problem(Code.OVERLOADED, detail))

    def _start_threads(self) -> None:
        while self._free_threads:
            calls: list[_Call] = []
            while len(calls) < self._at_once and (call := self._take_next()):
                calls.append(call)
            if not calls:
                return
            self._free_threads -= 1
            self._executor.submit(self._work, calls, asyncio.get_running_loop())

    def _take_next(self) -> _Call | None:
        for app, places in self._apps.items():
            for place, waiting in places.items():
                if self._running[place] < (self._shared_running if place.is_shared else 1):
                    self._running[place] += 1
                    self._apps.move_to_end(app)
                    places.move_to_end(place)
                    self._remove(call := waiting[0])
                    return call
        return None

    def _remove(self, call: _Call) -> None:
        places = self._apps[call.place.app]
        places[call.place].remove(call)
        if not places[call.place]:
            del places[call.place]
        if not places:
            del self._apps[call.place.app]

    def _work(self, calls: Sequence[_Call], loop: asyncio.AbstractEventLoop) -> None:
        """The one method that runs on a thread."""
        try:
            outcomes = self._run([call.work for call in calls])
        except BaseException as error:
            outcomes = [error] * len(calls)
        loop.call_soon_threadsafe(self._finish, calls, outcomes)

    def _finish(self, calls: Sequence[_Call], outcomes: Sequence[Any]) -> None:
        self._free_threads += 1
        self._running -= Counter(call.place for call in calls)
        for call, outcome in zip(calls, outcomes, strict=True):
            _settle(call, outcome)
        self._start_threads()


def _settle(call: _Call, outcome: object) -> None:
    if call.outcome.cancelled():
        return
    if isinstance(outcome, BaseException):
        call.outcome.set_exception(outcome)
    else:
        call.outcome.set_result(outcome)
