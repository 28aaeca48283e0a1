"""Turning webhooks, deliveries and events into shapes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from games import models
from games.accounts.sight import Reader
from games.common.enums import DeliveryStatus, EventType, Phrase, ReportReason
from games.common.shapes import Id
from games.events.cursors import Place, write_place
from games.events.shapes import (
    Delivery,
    Event,
    EventData,
    EventMessage,
    EventReport,
    EventSeat,
    FeedEvent,
    Webhook,
)

# The columns that `present_event` reads. A game's row has many more.
SHOWN_FIELDS = (
    "public_id", "type", "created_at", "version", "player_pks", "deadline", "details",
    "game__public_id", "game__metadata", "game__result", "game__rematch_of", "game__scenario",
    "game__challenge", "game__tournament", "game__round", "game__ladder", "game__season",
)  # fmt: skip


def present_webhook(row: models.Webhook) -> Webhook:
    return Webhook(
        id=Id(str(row.public_id)),
        url=row.url,
        events=row.events,
        enabled=not row.disabled_reason,
        disabled_reason=row.disabled_reason or None,
        failing_since=row.failing_since,
        created_at=row.created_at,
    )


def present_delivery(row: models.Delivery) -> Delivery:
    return Delivery(
        id=Id(str(row.public_id)),
        type=EventType(row.type),
        game=Id(str(row.game.public_id)) if row.game else None,
        version=row.version,
        created_at=row.created_at,
        status=DeliveryStatus(row.status),
        attempts=row.attempts,
        next_attempt_at=row.next_attempt_at,
        last_status=row.last_status,
        last_error=row.last_error or None,
    )


class Named(NamedTuple):
    """The rows that some events name, by key."""

    players: Mapping[int, models.Player]
    messages: Mapping[int, models.Message]
    reports: Mapping[int, models.Report]

    def is_whole(self, row: models.Event) -> bool:
        """False if the event's message or report has been erased, or is not for this reader."""
        details = row.details
        parts = (("message", self.messages), ("report", self.reports))
        return all(details[name] in found for name, found in parts if name in details)


def find_named(rows: Iterable[models.Event | models.Delivery], reader: Reader) -> Named:
    pks: defaultdict[str, set[int | None]] = defaultdict(set)
    for row in rows:
        details = row.details
        pks["player"].update(_list_told(row, reader), [pk for pk, _ in details.get("seats", ())])
        for name in details.keys() & {"player", "message", "report"}:
            pks[name].add(details[name])
    return Named(
        models.Player.objects.only("external_id").in_bulk(pks["player"] - {None}),
        reader.filter_messages(models.Message.objects.all()).in_bulk(pks["message"]),
        models.Report.objects.in_bulk(pks["report"]),
    )


def present_event(row: models.Event | models.Delivery, named: Named, reader: Reader) -> Event:
    def name(pk: int | None) -> Id | None:
        player = named.players.get(pk or 0)
        return Id(player.external_id) if player and player.external_id else None

    game, details = row.game, row.details
    is_rematch = game and row.type == EventType.REMATCH_OFFERED
    message = named.messages.get(details.get("message", 0))
    report = named.reports.get(details.get("report", 0))
    changes = dict(enumerate(details.get("rating_changes", ())))
    challenge = game.challenge_id if game else details.get("challenge")
    tournament = game.tournament_id if game else details.get("tournament")
    scenario = (game and game.scenario) or {}
    is_finish = row.type == EventType.GAME_FINISHED
    data = EventData(
        challenge=Id(str(challenge)) if challenge else None,
        tournament=Id(str(tournament)) if tournament else None,
        round=game.round if game else details.get("round"),
        ladder=game.ladder if game else details.get("ladder"),
        season=game.season if game else details.get("season"),
        scenario=scenario.get("slug"),
        stars=scenario.get("earned") if is_finish else None,
        message=present_words(message) if message else None,
        report=_present_report(report) if report else None,
        game=Id(str(game.public_id)) if game else None,
        version=row.version,
        metadata=game.metadata if game and reader.is_app else None,
        players=[player for pk in _list_told(row, reader) if (player := name(pk))],
        end_reason=details.get("end_reason"),
        seats=[
            EventSeat(seat=number, player=name(pk), bot=bot, rating_change=changes.get(number))
            for number, (pk, bot) in enumerate(details.get("seats", ()))
        ],
        deadline=row.deadline,
        result=game.result if game and is_finish else None,
        seat=details.get("seat"),
        player=details.get("player_id") or name(details.get("player")),
        rematch_of=Id(str(game.rematch_of)) if game and is_rematch else None,
    )
    event_id = (row.event_uuid if isinstance(row, models.Delivery) else None) or row.public_id
    return Event(
        id=Id(str(event_id)), type=EventType(row.type), timestamp=row.created_at, data=data
    )


def present_in_feed(row: models.Event, named: Named, reader: Reader) -> FeedEvent:
    cursor = write_place(Place(row.position or 0, row.sequenced_at, row.created_at), to=reader)
    return FeedEvent(**dict(present_event(row, named, reader)), cursor=cursor)


def depends_on_reader(row: models.Event) -> bool:
    """Whether `find_named` must be asked for each reader, since not all may read what it names."""
    return "message" in row.details or "report" in row.details


def present_words(row: models.Message) -> EventMessage:
    phrase = Phrase(row.phrase) if row.phrase else None
    return EventMessage(id=Id(str(row.public_id)), phrase=phrase, text=row.text or None)


def _list_told(row: models.Event | models.Delivery, reader: Reader) -> list[int]:
    """The players whom this reader may see in an event.

    A player sees only themselves in a message, since the other receivers would reveal blocks. The
    same holds for a tournament's event, whose list can be very long.
    """
    is_for_many = row.game is None or row.type == EventType.MESSAGE_SENT
    return [reader.player.pk] if reader.player and is_for_many else row.player_pks


def _present_report(row: models.Report) -> EventReport:
    return EventReport(id=Id(str(row.public_id)), reason=ReportReason(row.reason))
