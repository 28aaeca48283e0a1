"""What players should be told of a change, recorded in the transaction that makes it."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, TypedDict

from django.db.models import QuerySet
from django.utils import timezone

from games.common.enums import FEED_ONLY, EventType
from games.events.deliveries import deliver
from games.models import Delivery, Event, Game, Player, Webhook
from games.runtime import announcements
from games.runtime.announcements import Topic


class Details(TypedDict, total=False):
    """The facts of an event that can't be read from its game's row later.

    Players are stored by their key and named only when read, so an erasure leaves no name here.
    """

    end_reason: str | None
    # Each seat's player and bot.
    seats: list[tuple[int | None, str | None]]
    rating_changes: list[int | None]
    # Whom it is about, such as who joined, left or spoke.
    seat: int
    player: int | None
    # The app's own id for them, where the backend needs it even after an erasure.
    player_id: str
    # The keys of rows that are shown with the event. Once one has gone, so has the event.
    message: int
    report: int
    # The contest, for an event that has no game.
    challenge: str
    tournament: str
    round: int
    ladder: str
    season: int


class NewEvent(NamedTuple):
    type: EventType
    version: int | None
    player_pks: list[int]
    deadline: datetime | None
    details: Details


def select_webhooks(app_pk: int) -> QuerySet[Webhook]:
    return Webhook.objects.filter(app=app_pk, deleted_at=None)


def prepare_rows(
    app_pk: int, game: Game | None, events: Sequence[NewEvent], webhooks: QuerySet[Webhook]
) -> list[Event | Delivery]:
    """What must be inserted with the change. Whoever does so then calls `send_soon`.

    `webhooks` is read only if one of the events could go to them.
    """
    if not events:
        return []
    now = timezone.now()
    rows = [Event(app_id=app_pk, game=game, created_at=now, **event._asdict()) for event in events]
    deliveries = [
        Delivery.prepare(webhook, now, game=game, event_uuid=row.public_id, **event._asdict())
        for event, row in zip(events, rows, strict=True)
        if event.type not in FEED_ONLY
        for webhook in webhooks
        if webhook.events is None or event.type in webhook.events
    ]
    return [*rows, *deliveries]


def publish(app_pk: int, kind: EventType, player_pks: list[int], details: Details) -> None:
    """Record an event that is of no game. With no players, it is for the app alone."""
    event = NewEvent(kind, None, player_pks, None, details)
    rows = prepare_rows(app_pk, None, [event], select_webhooks(app_pk))
    for row in rows:
        row.save()
    announcements.announce(Topic("events", app_pk), *(Topic("news", pk) for pk in player_pks))
    send_soon(rows)


def publish_about_player(kind: EventType, player: Player) -> None:
    """Tell the app alone. Of a player who was already erased there is nothing to tell."""
    if player.external_id:
        publish(player.app_id, kind, [], Details(player_id=player.external_id))


def send_soon(rows: Sequence[Event | Delivery]) -> None:
    for webhook_pk in {row.webhook_id for row in rows if isinstance(row, Delivery) and row.due_at}:
        deliver.delay_on_commit(webhook_pk)
