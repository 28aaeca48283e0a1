"""Notifying this process's streams when something that they follow has changed.

A message says only what changed; each stream then reads past its own cursor. A poll of all watched
topics at once makes up for any message that was lost.
"""

import asyncio
import logging
import signal
import threading
from collections import defaultdict
from collections.abc import AsyncGenerator, Coroutine, Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from itertools import islice
from types import FrameType
from typing import Any, TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from api.http.threads import STREAMS, run_on
from api.live.listener import Listener
from api.live.loops import keep_running
from api.live.pacing import take_turn
from games.models import Token
from games.runtime import announcements
from games.runtime.announcements import Topic
from games.streams.feeds import Feed, read_fingerprints, read_together

logger = logging.getLogger(__name__)

POLL_SECONDS = 5
RETRY_SECONDS = 1
TOPICS_READ_TOGETHER = 40
TOPICS_POLLED_TOGETHER = 1000
# Reading many players' news or tokens together costs little more than reading one's. So after each
# read, such a lane waits for more: this many times as long as the read took, up to a limit.
RESTING_LANES = ("news", "token")
REST_FACTOR, LONGEST_REST_SECONDS = 8, 1

T = TypeVar("T")


Reads = dict[Feed[Any], asyncio.Future[Any]]


class Hub:
    def __init__(self) -> None:
        self.is_closing = False
        self._loop = asyncio.get_running_loop()
        self._watchers: defaultdict[Topic, set[asyncio.Event]] = defaultdict(set)
        self._listener = Listener(self._notify)
        # Each app has a lane for each kind of topic. Lanes take turns, so that the news of a large
        # tournament holds up neither moves nor other apps.
        self._lanes: dict[Hashable, dict[Topic, Reads]] = {}
        self._rests_until: dict[Hashable, float] = {}
        self._readers = 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._start(keep_running(self._poll))
        if settings.REDIS_URL:
            self._start(keep_running(self._listener.listen))
        announcements.listeners.append(lambda told: self._notify_from_thread([t for t, _ in told]))
        self._close_on_signals()

    @contextmanager
    def watch(self, topics: Sequence[Topic]) -> Iterator[asyncio.Event]:
        changed = asyncio.Event()
        for topic in topics:
            if topic not in self._watchers:
                self._listener.add(topic)
            self._watchers[topic].add(changed)
        try:
            yield changed
        finally:
            for topic in topics:
                self._watchers[topic].discard(changed)
                if not self._watchers[topic]:
                    del self._watchers[topic]
                    self._listener.remove(topic)

    async def wait_for_others(self, feed: Feed[T]) -> None:
        if (seconds := self._rests_until.get(_name_lane(feed), 0) - self._loop.time()) > 0:
            await asyncio.sleep(seconds)

    def read(self, feed: Feed[T]) -> asyncio.Future[Sequence[T]]:
        """Feeds that wait in one lane at the same time are read together."""
        topic, future = feed.topics[0], self._loop.create_future()
        lane = self._lanes.setdefault(_name_lane(feed), {})
        lane.setdefault(topic, {})[feed] = future
        if self._readers < settings.KINGDOM_STREAM_THREADS:
            self._readers += 1
            self._start(self._read_lanes())
        return future

    async def _read_lanes(self) -> None:
        while self._lanes:
            name, batch = next(iter(self._lanes)), Reads()
            lane = self._lanes.pop(name)
            for topic in list(islice(lane, TOPICS_READ_TOGETHER)):
                batch |= lane.pop(topic)
            if lane:
                self._lanes[name] = lane
            began = self._loop.time()
            await self._read_together(batch)
            if topic.kind in RESTING_LANES:
                rest = min(REST_FACTOR * (self._loop.time() - began), LONGEST_REST_SECONDS)
                self._rests_until[name] = max(self._rests_until.get(name, 0), began + rest)
        self._readers -= 1

    async def _read_together(self, futures: Reads) -> None:
        try:
            outcomes = await run_on(STREAMS, partial(read_together, list(futures)))
        except Exception as error:
            outcomes = [error] * len(futures)
        for future, outcome in zip(futures.values(), outcomes, strict=True):
            if future.cancelled():
                continue
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        # The loop itself keeps only a weak reference to a task.
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _notify(self, topics: Iterable[Topic]) -> None:
        for topic in topics:
            for changed in self._watchers.get(topic, ()):
                changed.set()

    def _notify_from_thread(self, topics: Sequence[Topic]) -> None:
        # A worker thread can still commit after the loop has closed.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._notify, topics)

    async def _poll(self) -> None:
        known: dict[Topic, Hashable] = {}
        while True:
            await asyncio.sleep(POLL_SECONDS)
            topics, fingerprints = list(self._watchers), dict[Topic, Hashable]()
            try:
                for start in range(0, len(topics), TOPICS_POLLED_TOGETHER):
                    some = topics[start : start + TOPICS_POLLED_TOGETHER]
                    fingerprints |= await run_on(STREAMS, partial(read_fingerprints, some))
            except (OperationalError, InterfaceError) as error:
                logger.warning("Streams could not poll: %r", error)
                continue
            # What is polled for the first time may have changed since its stream last read.
            self._notify([t for t in topics if t not in known or fingerprints.get(t) != known[t]])
            known = {topic: fingerprints.get(topic) for topic in topics}

    def _close_on_signals(self) -> None:
        """The server waits for open responses before it stops, and ASGI doesn't tell them so."""
        if threading.current_thread() is not threading.main_thread():
            return
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, partial(self._close, signal.getsignal(number)))

    def _close(self, next_handler: object, number: int, frame: FrameType | None) -> None:
        self.is_closing = True
        self._notify_from_thread(list(self._watchers))
        if callable(next_handler):
            next_handler(number, frame)


def _name_lane(feed: Feed[Any]) -> Hashable:
    return feed.caller.app.pk, feed.topics[0].kind


@cache
def get_hub() -> Hub:
    return Hub()


async def follow(feed: Feed[T], *, until_shutdown: bool = False) -> AsyncGenerator[Sequence[T]]:
    """A feed's items as they come, in batches. Raises a `Problem` once it may not be read.

    A subscription must not end at a shutdown, or its client would take it as complete. The server
    closes its socket instead, and the client subscribes again.
    """
    hub, credential = get_hub(), feed.caller.credential
    with hub.watch(feed.topics) as changed, ExitStack() as timers:
        if isinstance(credential, Token):
            # A moment late, since the loop's clock and the token's are not the same one.
            life = (credential.expires_at - timezone.now()).total_seconds() + 0.01
            timers.callback(asyncio.get_running_loop().call_later(life, changed.set).cancel)
        while not (feed.is_over or (until_shutdown and hub.is_closing)):
            if not feed.has_more:
                await hub.wait_for_others(feed)
            # Cleared before the read, so that a change during it is read next time round.
            changed.clear()
            try:
                async with take_turn(feed.caller):
                    items = await hub.read(feed)
            except (OperationalError, InterfaceError):
                await asyncio.sleep(RETRY_SECONDS)
                continue
            if items:
                yield items
            # An idle stream would otherwise keep its last batch, which may be a whole log.
            del items
            if not (feed.is_over or feed.has_more):
                await changed.wait()
