"""Deciding, just before it is sent, whether a notification still holds, and what it says."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from engine.names import SeatStatus
from games.accounts.sight import Reader, present_player
from games.common.enums import EventType
from games.common.translation import translate
from games.models import Block, Notification, Player, PushChoice, Seat
from games.push.kinds import KINDS

# For a notification that no turn's end bounds.
LIFETIME = timedelta(days=7)

_OF_A_TURN = (EventType.TURN_STARTED, EventType.TURN_EXPIRING)


class Push(NamedTuple):
    # Of the notifications with one topic, a device keeps only the newest.
    topic: str
    seconds_to_live: int
    payload: dict[str, str | None]


class Composer:
    """Reads all that some notifications depend on, in a few queries."""

    def __init__(self, rows: Sequence[Notification]) -> None:
        players = {row.device.player_id for row in rows}
        senders = {row.sender_pk for row in rows if row.sender_pk}
        seats = Seat.objects.filter(game__in={row.game_id for row in rows}, player__in=players)
        self._seats = {(s.game_id, s.player_id): s for s in seats.select_related("game")}
        self._players = Player.objects.in_bulk(players | senders)
        self._choices = PushChoice.objects.in_bulk(players)
        between = Q(blocker__in=players, blocked__in=senders) | Q(
            blocker__in=senders, blocked__in=players
        )
        self._blocks = set(
            map(frozenset, Block.objects.filter(between).values_list("blocker", "blocked"))
        )

    def compose(self, row: Notification) -> Push | None:
        """None if it should no longer be sent."""
        kind, player = KINDS[row.type], self._players[row.device.player_id]
        seat, sender = (
            self._seats.get((row.game_id or 0, player.pk)),
            self._players.get(row.sender_pk),
        )
        deadline = seat.game.deadline if seat and row.type in _OF_A_TURN else None
        seconds = int(((deadline or row.created_at + LIFETIME) - timezone.now()).total_seconds())
        is_off = kind.name in self._choices.get(player.pk, PushChoice()).turned_off
        if seconds < 1 or is_off or not player.is_active or (row.game_id and _is_stale(row, seat)):
            return None
        if sender and (not sender.is_active or frozenset({player.pk, sender.pk}) in self._blocks):
            return None
        language = _choose_language(row.device.language)
        name = present_player(sender, to=Reader(player)).name or ""
        payload = {
            "type": row.type,
            "game": str(seat.game) if seat else None,
            "tournament": str(row.tournament) if row.tournament else None,
            "title": translate(kind.title, language),
            "body": translate(kind.body, language).format(name=name),
        }
        # FCM refuses more than four weeks.
        return Push(row.topic, min(seconds, 28 * 24 * 3600), payload)


def _is_stale(row: Notification, seat: Seat | None) -> bool:
    if seat is None or (row.type in _OF_A_TURN and seat.game.awaiting_id != seat.player_id):
        return True
    if row.type == EventType.GAME_INVITED and seat.status != SeatStatus.INVITED:
        return True
    if row.type == EventType.TURN_EXPIRING:
        started = seat.game.clock_started_at
        return not (seat.game.warned_turn and started and started <= row.created_at)
    # A message leaves the game's version as it is, so having seen that version says nothing.
    return row.type != EventType.MESSAGE_SENT and seat.seen_version >= (row.version or 0)


def _choose_language(tag: str) -> str:
    return tag if tag in settings.KINGDOM_CATALOGUES else tag.partition("-")[0]
