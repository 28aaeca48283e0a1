"""Hearing other processes' announcements, through Redis."""

import asyncio
import logging
from collections.abc import Callable, Iterable

import redis.asyncio
from django.conf import settings
from redis.asyncio.client import PubSub

from games.runtime.announcements import CHANNEL, Announcement, Topic, get_channel, read_announcement
from games.streams.feeds import read_parcel

logger = logging.getLogger(__name__)

PING_SECONDS = 5


class Listener:
    def __init__(self, notify: Callable[[Iterable[Announcement]], None]) -> None:
        self._notify = notify
        self._topics: dict[str, Topic] = {}
        self._changed = asyncio.Event()
        self._is_connected = False

    def add(self, topic: Topic) -> None:
        if (channel := get_channel(topic)) != CHANNEL:
            self._topics[channel] = topic
            self._changed.set()

    def remove(self, topic: Topic) -> None:
        if self._topics.pop(get_channel(topic), None):
            self._changed.set()

    async def listen(self) -> None:
        """Returns when the connection is lost. Streams then rely on the hub's poll."""
        client = redis.asyncio.from_url(
            settings.REDIS_URL, health_check_interval=PING_SECONDS, socket_connect_timeout=2
        )
        try:
            async with client, client.pubsub() as pubsub, asyncio.TaskGroup() as tasks:
                await pubsub.subscribe(CHANNEL)
                self._is_connected = True
                tasks.create_task(self._keep_subscribed(pubsub))
                tasks.create_task(self._receive(pubsub))
        except* (redis.RedisError, OSError) as failures:
            if self._is_connected:
                logger.warning("Streams poll until Redis is back: %s", failures.exceptions[0])
            self._is_connected = False

    async def _keep_subscribed(self, pubsub: PubSub) -> None:
        subscribed: set[str] = set()
        while True:
            self._changed.clear()
            wanted = set(self._topics)
            if added := wanted - subscribed:
                await pubsub.subscribe(*added)
            if dropped := subscribed - wanted:
                await pubsub.unsubscribe(*dropped)
            subscribed = wanted
            await self._changed.wait()

    async def _receive(self, pubsub: PubSub) -> None:
        while True:
            match await pubsub.get_message(timeout=PING_SECONDS):
                case {"type": "message", "data": data}:
                    self._notify(read_announcement(data, read_parcel))
                # Something may have been announced between a stream's last read and now.
                case {"type": "subscribe", "channel": name} if name.decode() in self._topics:
                    self._notify([Announcement(self._topics[name.decode()])])
