"""Turning an app's events into notifications. A worker follows the feed, so no move pays for it."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from games.common.batches import BATCH
from games.common.enums import EventType
from games.models import Device, Event, FeedHead, Notification, PushFeed
from games.push.kinds import KINDS
from games.push.sending import send_notifications
from games.runtime import due_work
from games.runtime.jobs import due_job

EVENTS_AT_ONCE = 200


def select_behind() -> QuerySet[PushFeed]:
    """The feeds of apps that have devices and new events."""
    ahead = FeedHead.objects.filter(app=OuterRef("app"), position__gt=OuterRef("position"))
    return PushFeed.objects.filter(
        Exists(ahead), Exists(Device.objects.filter(app=OuterRef("app")))
    )


@due_job(PushFeed, calls=lambda: due_work.select_due(select_behind()).values_list("pk"))
def queue_notifications(app_pk: int) -> None:
    with due_work.claim(PushFeed.objects.filter(app=app_pk)) as feed:
        if feed:
            stop_at = time.monotonic() + due_work.LEASE.total_seconds() / 2
            while _queue_batch(app_pk) and time.monotonic() < stop_at:
                pass
            due_work.release(feed)


@transaction.atomic
def _queue_batch(app_pk: int) -> bool:
    """The notifications and the new position are stored together. Say whether more may be left."""
    feed = PushFeed.objects.select_for_update().get(app=app_pk)
    new = Event.objects.filter(app=app_pk, position__gt=feed.position).order_by("position")
    head = FeedHead.objects.get(app=app_pk).position
    events = list(new.filter(position__lte=head).select_related("game")[:EVENTS_AT_ONCE])
    newest = {(row.device_id, row.topic, row.type): row for row in _prepare(events)}
    Notification.objects.bulk_create(
        newest.values(),
        batch_size=BATCH,
        update_conflicts=True,
        unique_fields=["device", "topic", "type"],
        update_fields=["position", "created_at", "version", "sender_pk"],
    )
    has_more = len(events) == EVENTS_AT_ONCE
    feed.position = events[-1].position or 0 if has_more else head
    feed.save(update_fields=["position"])
    if newest:
        send_notifications.delay_on_commit()
    return has_more


def _prepare(events: Sequence[Event]) -> Iterator[Notification]:
    told = [event for event in events if event.type in KINDS]
    devices = _read_devices(list({pk for event in told for pk in event.player_pks}))
    for event in told:
        game, tournament = event.game, event.details.get("tournament")
        is_invitation = game and event.type == EventType.GAME_INVITED
        sender_pk = game.creator_id if game and is_invitation else event.details.get("player")
        subject = game.public_id if game else UUID(tournament) if tournament else event.public_id
        for device in (device for pk in event.player_pks for device in devices[pk]):
            if device.created_at <= event.created_at:
                yield Notification(
                    device=device,
                    topic=subject.hex,
                    type=event.type,
                    position=event.position or 0,
                    created_at=event.created_at,
                    game=game,
                    version=event.version,
                    sender_pk=sender_pk,
                    tournament=tournament,
                )


def _read_devices(player_pks: list[int]) -> defaultdict[int, list[Device]]:
    """In batches, since a few rounds can concern more players than a statement has parameters."""
    devices = defaultdict(list)
    for start in range(0, len(player_pks), BATCH):
        for device in Device.objects.filter(player__in=player_pks[start : start + BATCH]):
            devices[device.player_id].append(device)
    return devices
