"""Telling streams what has changed. They also poll, so losing a message only delays them."""

import logging
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, cast

from django.conf import settings
from django.db import transaction
from pydantic import BaseModel

from games.runtime import broker

logger = logging.getLogger(__name__)

CHANNEL = f"{settings.KINGDOM_REDIS_PREFIX}changes"

_SENDER = uuid.uuid4().hex


class Topic(NamedTuple):
    """What changed: a game, a player's `news`, an app's `events`, or somebody's right to read.

    That right is a credential's, its player's, or that of an app's `public`.
    """

    kind: Literal["game", "news", "events", "player", "key", "token", "public"]
    pk: int


class Announcement(NamedTuple):
    topic: Topic
    # The change itself. Without it, the topic's streams must read the database.
    parcel: BaseModel | None = None


# This process's own streams, which need no Redis to hear of its changes.
listeners: list[Callable[[Sequence[Announcement]], None]] = []


def announce(*topics: Topic) -> None:
    """Tell every web process, once the transaction commits, that these are worth reading again."""
    hand_over([Announcement(topic) for topic in topics])


def hand_over(announcements: Sequence[Announcement]) -> None:
    if announcements:
        transaction.on_commit(partial(_publish, announcements))


def get_channel(topic: Topic) -> str:
    """What changes often has a channel of its own, so that only those who watch it hear of it."""
    return (
        f"{CHANNEL}:{topic.kind}:{topic.pk}"
        if topic.kind in ("game", "news", "events")
        else CHANNEL
    )


def read_announcement(
    message: bytes, read_parcel: Callable[[str], BaseModel]
) -> list[Announcement]:
    """What another process has announced."""
    try:
        sender, kind, pk, parcel = message.decode().split(" ", 3)
        if sender == _SENDER:
            return []
        topic = Topic(cast("Any", kind), int(pk))
        return [Announcement(topic, read_parcel(parcel) if parcel else None)]
    except ValueError:
        logger.warning("Ignoring an announcement that can't be read: %r", message[:200])
        return []


def _publish(announcements: Sequence[Announcement]) -> None:
    for listener in listeners:
        listener(announcements)
    if settings.REDIS_URL:
        pipeline = broker.get_redis().pipeline(transaction=False)
        for topic, parcel in announcements:
            body = parcel.model_dump_json() if parcel else ""
            pipeline.publish(get_channel(topic), f"{_SENDER} {topic.kind} {topic.pk} {body}")
        broker.attempt(pipeline.execute)
