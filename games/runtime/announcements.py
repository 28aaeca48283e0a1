"""Telling streams what has changed. They also poll, so losing a message only delays them."""

import json
import logging
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from django.conf import settings
from django.db import transaction

from games.runtime import broker

logger = logging.getLogger(__name__)

CHANNEL = f"{settings.KINGDOM_REDIS_PREFIX}changes"

_SENDER = uuid.uuid4().hex


class Topic(NamedTuple):
    """What changed: a game, a player's `news`, an app's `events`, or a credential or its player."""

    kind: Literal["game", "news", "events", "player", "key", "token"]
    pk: int


# This process's own streams, which need no Redis to hear of its changes.
listeners: list[Callable[[Sequence[Topic]], None]] = []


def announce(*topics: Topic) -> None:
    """Tell every web process, once the transaction commits, that these are worth reading again."""
    if topics:
        transaction.on_commit(partial(_publish, topics))


def get_channel(topic: Topic) -> str:
    """What changes often has a channel of its own, so that only those who watch it hear of it."""
    return (
        f"{CHANNEL}:{topic.kind}:{topic.pk}"
        if topic.kind in ("game", "news", "events")
        else CHANNEL
    )


def read_announcement(message: bytes) -> list[Topic]:
    """The topics that another process announced."""
    try:
        sender, topics = json.loads(message)
        return [] if sender == _SENDER else [Topic(kind, int(pk)) for kind, pk in topics]
    except (TypeError, ValueError):
        logger.warning("Ignoring an announcement that can't be read: %r", message[:200])
        return []


def _publish(topics: Sequence[Topic]) -> None:
    for listener in listeners:
        listener(topics)
    if settings.REDIS_URL:
        pipeline = broker.get_redis().pipeline(transaction=False)
        for topic in topics:
            pipeline.publish(get_channel(topic), json.dumps([_SENDER, [topic]]))
        broker.attempt(pipeline.execute)
