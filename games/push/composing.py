"""Writing a notification for its reader, just before it is sent."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from games.accounts.sight import Reader, present_player
from games.common.enums import EventType
from games.models import Notification, Player, PushChoice
from games.push.kinds import KINDS
from games.push.relevance import Relevance
from games.push.wording import Wording

# For a notification that no turn's end bounds.
LIFETIME = timedelta(days=7)

_OF_A_TURN = (EventType.TURN_STARTED, EventType.TURN_EXPIRING)


class Push(NamedTuple):
    # Of the notifications with one topic, a device keeps only the newest.
    topic: str
    seconds_to_live: int
    payload: dict[str, str | None]
    # Whether it should wake a sleeping phone.
    is_urgent: bool


class Composer:
    """Reads all that some notifications depend on, in a few queries."""

    def __init__(self, rows: Sequence[Notification]) -> None:
        players = {row.device.player_id for row in rows}
        senders = {row.sender_pk for row in rows if row.sender_pk}
        self._players = Player.objects.in_bulk(players | senders)
        self._choices = PushChoice.objects.in_bulk(players)
        self._relevance = Relevance(rows)
        self._wording = Wording([row.device for row in rows])

    def compose(self, row: Notification) -> Push | None:
        """None if it should no longer be sent."""
        kind, player = KINDS[row.type], self._players[row.device.player_id]
        seat, sender = self._relevance.find_seat(row), self._players.get(row.sender_pk)
        deadline = seat.game.deadline if seat and row.type in _OF_A_TURN else None
        seconds = int(((deadline or row.created_at + LIFETIME) - timezone.now()).total_seconds())
        is_off = kind.name in self._choices.get(player.pk, PushChoice()).turned_off
        are_active = all(one.is_active for one in (player, sender) if one)
        if seconds < 1 or is_off or not are_active or not self._relevance.holds(row):
            return None
        name = present_player(sender, to=Reader(player)).name or ""
        payload = {
            "type": row.type,
            "game": str(seat.game) if seat else None,
            "tournament": str(row.tournament) if row.tournament else None,
            **self._wording.write(row.type, row.device, name)._asdict(),
        }
        # Any notification of the game may take the place of the one about the turn.
        is_urgent = seat is not None and seat.game.awaiting_id == player.pk
        # FCM refuses more than four weeks.
        return Push(row.topic, min(seconds, 28 * 24 * 3600), payload, is_urgent)
