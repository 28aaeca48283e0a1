"""What follows a commit. Messages only hurry work that rows hold, so losing one is safe."""

import json
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from celery import current_app
from django.conf import settings
from django.db import transaction

from games import broker

CHANNEL = f"{settings.KINGDOM_REDIS_PREFIX}changes"

_SENDER = uuid.uuid4().hex


class Topic(NamedTuple):
    """Something that changed. `news` is of a player's games, and `player` of their standing."""

    kind: Literal["game", "news", "player", "key", "token"]
    pk: int


# This process's own streams, which need no Redis to hear of its changes.
listeners: list[Callable[[Sequence[Topic]], None]] = []


def send_task(name: str, *ids: int) -> None:
    """Send `games.tasks.<name>` once the transaction commits."""
    send = partial(current_app.send_task, f"games.{name}", ids)
    transaction.on_commit(partial(broker.attempt, send))


def announce(*topics: Topic) -> None:
    """Tell every web process, once the transaction commits, that these are worth reading again."""
    if topics:
        transaction.on_commit(partial(_publish, topics))


def read_announcement(message: bytes) -> list[Topic]:
    """The topics that another process announced."""
    sender, topics = json.loads(message)
    return [] if sender == _SENDER else [Topic(*topic) for topic in topics]


def _publish(topics: Sequence[Topic]) -> None:
    for listener in listeners:
        listener(topics)
    if settings.REDIS_URL:
        broker.attempt(lambda: broker.get_redis().publish(CHANNEL, json.dumps([_SENDER, topics])))
