"""Passing announcements to this process's streams.

A stream that is up to date takes its items from an announcement's parcel. Any other reads past its
own cursor. A poll of all watched topics at once makes up for any announcement that was lost.
"""

import asyncio
import logging
import signal
import threading
from collections import defaultdict
from collections.abc import Coroutine, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import islice
from types import FrameType
from typing import Any, TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError

from api.http.threads import STREAMS, run_on
from api.live.inbox import Inbox
from api.live.listener import Listener
from api.live.loops import keep_running
from games.events.sequencing import sequence
from games.runtime import announcements
from games.runtime.announcements import Announcement, Topic
from games.streams.feeds import Feed, read_together
from games.streams.fingerprints import find_fingerprint, read_fingerprints

logger = logging.getLogger(__name__)

POLL_SECONDS = 5
# Numbering many events costs little more than numbering one.
BETWEEN_NUMBERINGS_SECONDS = 0.05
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
        self._watchers: defaultdict[Topic, set[Inbox]] = defaultdict(set)
        # Each watched topic's fingerprint, as of the last poll or parcel.
        self._known: dict[Topic, Hashable] = {}
        self._unnumbered: set[int] = set()
        self._is_numbering = False
        self._listener = Listener(self._notify)
        # Each app, and its public, has a lane for each kind of topic. Lanes take turns, so that the
        # news of a large tournament holds up neither moves nor other apps.
        self._lanes: dict[Hashable, dict[Topic, Reads]] = {}
        self._rests_until: dict[Hashable, float] = {}
        self._readers = 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._start(keep_running(self._poll))
        if settings.REDIS_URL:
            self._start(keep_running(self._listener.listen))
        announcements.listeners.append(self._notify_from_thread)
        self._close_on_signals()

    @contextmanager
    def watch(self, topics: Sequence[Topic]) -> Iterator[Inbox]:
        inbox = Inbox()
        for topic in topics:
            if topic not in self._watchers:
                self._listener.add(topic)
            self._watchers[topic].add(inbox)
        try:
            yield inbox
        finally:
            for topic in topics:
                self._watchers[topic].discard(inbox)
                if not self._watchers[topic]:
                    del self._watchers[topic]
                    self._known.pop(topic, None)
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

    def number_events(self, app_pk: int) -> None:
        """Give an app's new events their positions now. The sweep would take up to a second."""
        self._unnumbered.add(app_pk)
        if not self._is_numbering:
            self._is_numbering = True
            self._start(self._keep_numbering())

    async def _keep_numbering(self) -> None:
        try:
            while self._unnumbered:
                apps, self._unnumbered = self._unnumbered, set()
                for app_pk in apps:
                    with suppress(OperationalError, InterfaceError):
                        await run_on(STREAMS, partial(sequence, app_pk))
                await asyncio.sleep(BETWEEN_NUMBERINGS_SECONDS)
        finally:
            self._is_numbering = False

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

    def _notify(self, told: Iterable[Announcement]) -> None:
        for topic, parcel in told:
            if topic in self._watchers:
                for inbox in self._watchers[topic]:
                    inbox.put(parcel)
                if parcel and (fingerprint := find_fingerprint(parcel)):
                    self._known[topic] = fingerprint

    def _notify_from_thread(self, told: Sequence[Announcement]) -> None:
        # A worker thread can still commit after the loop has closed.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._notify, told)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            topics = list(self._watchers)
            try:
                for start in range(0, len(topics), TOPICS_POLLED_TOGETHER):
                    await self._poll_some(topics[start : start + TOPICS_POLLED_TOGETHER])
            except (OperationalError, InterfaceError) as error:
                logger.warning("Streams could not poll: %r", error)

    async def _poll_some(self, topics: Sequence[Topic]) -> None:
        fingerprints = await run_on(STREAMS, partial(read_fingerprints, topics))
        for topic in filter(self._watchers.__contains__, topics):
            # What is polled for the first time may have changed since its stream last read.
            if topic not in self._known or self._known[topic] != fingerprints.get(topic):
                self._known[topic] = fingerprints.get(topic)
                self._notify([Announcement(topic)])

    def _close_on_signals(self) -> None:
        """The server waits for open responses before it stops, and ASGI doesn't tell them so."""
        if threading.current_thread() is not threading.main_thread():
            return
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, partial(self._close, signal.getsignal(number)))

    def _close(self, next_handler: object, number: int, frame: FrameType | None) -> None:
        self.is_closing = True
        self._notify_from_thread([Announcement(topic) for topic in self._watchers])
        if callable(next_handler):
            next_handler(number, frame)


def _name_lane(feed: Feed[Any]) -> Hashable:
    return feed.caller.app.pk, feed.caller.is_public, feed.topics[0].kind


@cache
def get_hub() -> Hub:
    return Hub()
