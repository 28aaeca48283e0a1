"""Giving committed events their positions in the feed.

An id is taken before its transaction commits, so a reader that went by ids would pass over an event
that commits late. Positions are given afterwards, by one transaction at a time for each app, so
they appear in order. Moves never wait for that lock.
"""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from games.events import handover
from games.events.presenting import SHOWN_FIELDS
from games.models import Event, FeedHead, Recipient
from games.runtime import announcements

BATCH = 1000
# For one call, which a request may be waiting for. The next sweep goes on from there.
MAX_BATCHES = 5


def sequence_all() -> None:
    for app_pk in Event.objects.filter(position=None).values_list("app", flat=True).distinct():
        sequence(app_pk)


def sequence(app_pk: int) -> None:
    """Give the app's new events their positions in the feed.

    The sweep does this each second. Each reader does it too, so reading needs no worker.
    """
    new = Event.objects.filter(app=app_pk, position=None)
    # On SQLite every transaction takes the write lock, so look before opening one.
    if not new.exists():
        return
    for _ in range(MAX_BATCHES):
        with transaction.atomic():
            head = _lock_head(app_pk)
            rows = new.select_related("game").only("app", *SHOWN_FIELDS).order_by("pk")
            events = list(rows[:BATCH]) if head else []
            if head and events:
                _number(head, events)
        if len(events) < BATCH:
            return


def _lock_head(app_pk: int) -> FeedHead | None:
    """Lock the head of the feed. Gives None if someone else is numbering the events just now."""
    heads = FeedHead.objects.filter(app=app_pk)
    if head := heads.select_for_update(skip_locked=True).first():
        return head
    head, is_new = FeedHead.objects.get_or_create(app_id=app_pk)
    return head if is_new else None


def _number(head: FeedHead, events: list[Event]) -> None:
    # Positions must rise, but may have gaps. So one update can add the same number to every id.
    shift = head.position + 1 - events[0].pk
    # These times never run backwards, which is what lets a cursor notice a restore.
    now = timezone.now()
    head.sequenced_at = max(now, head.sequenced_at or now)
    Event.objects.filter(pk__in=[event.pk for event in events]).update(
        position=F("pk") + shift, sequenced_at=head.sequenced_at
    )
    for event in events:
        event.position, event.sequenced_at = event.pk + shift, head.sequenced_at
    Recipient.objects.bulk_create(
        Recipient(player_id=pk, position=event.pk + shift, created_at=event.created_at)
        for event in events
        for pk in event.player_pks
    )
    announcements.hand_over(handover.list_announcements(events, after=head.position))
    head.position = events[-1].pk + shift
    head.save(update_fields=["position", "sequenced_at"])
