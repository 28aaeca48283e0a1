"""Deciding, just before it is sent, whether a notification is still true, and is news."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Max, Q

from engine.names import EntryType, SeatStatus, Status
from games.common.enums import Actor, EventType, TournamentStatus
from games.models import Block, Entrant, Friendship, LogEntry, Message, Notification, Seat


class Relevance:
    """Reads what has happened since some notifications were made, in a few queries."""

    def __init__(self, rows: Sequence[Notification]) -> None:
        players = {row.device.player_id for row in rows}
        senders = {row.sender_pk for row in rows if row.sender_pk}
        self._seats = defaultdict[int | None, list[Seat]](list)
        seats = Seat.objects.filter(game__in={row.game_id for row in rows})
        for seat in seats.select_related("game"):
            self._seats[seat.game_id].append(seat)
        self._entries = _read_entries(rows)
        between = Q(blocker__in=players, blocked__in=senders) | Q(
            blocker__in=senders, blocked__in=players
        )
        self._blocks = set(
            map(frozenset, Block.objects.filter(between).values_list("blocker", "blocked"))
        )
        requests = Friendship.objects.filter(
            sender__in=senders, receiver__in=players, is_accepted=False, is_withheld=False
        )
        self._asked_at = {(one.sender_id, one.receiver_id): one.created_at for one in requests}
        chats = {row.game_id for row in rows if row.type == EventType.MESSAGE_SENT}
        said = Message.objects.filter(game__in=chats, author__in=players)
        self._spoke_at = {
            (game, author): at
            for game, author, at in said.values_list("game", "author").annotate(Max("created_at"))
        }
        entered = Entrant.objects.filter(
            tournament__public_id__in={row.tournament for row in rows},
            tournament__status=TournamentStatus.ACTIVE,
            player__in=players,
            withdrawn_at=None,
        )
        self._playing = set(entered.values_list("tournament__public_id", "player"))

    def find_seat(self, row: Notification) -> Seat | None:
        seats = self._seats[row.game_id]
        return next((seat for seat in seats if seat.player_id == row.device.player_id), None)

    def holds(self, row: Notification) -> bool:
        player = row.device.player_id
        if frozenset({player, row.sender_pk}) in self._blocks:
            return False
        if row.type == EventType.FRIEND_REQUESTED:
            # A later request has a notification of its own.
            asked_at = self._asked_at.get((row.sender_pk or 0, player))
            return asked_at is not None and asked_at <= row.created_at
        if row.type == EventType.ROUND_STARTED:
            return (row.tournament, player) in self._playing
        seat = self.find_seat(row)
        return seat is not None and self._holds_for_seat(row, seat)

    def _holds_for_seat(self, row: Notification, seat: Seat) -> bool:
        game, is_invited = seat.game, seat.status == SeatStatus.INVITED
        is_awaited = game.awaiting_id == seat.player_id
        is_unseen = seat.seen_version < (row.version or 0)
        match row.type:
            case EventType.GAME_INVITED:
                return is_unseen and is_invited and game.status == Status.WAITING
            case EventType.TURN_STARTED:
                return is_unseen and is_awaited and not self._has_begun(row, seat)
            case EventType.GAME_FINISHED | EventType.GAME_ABORTED:
                return is_unseen and not is_invited and not self._has_ended(row, seat)
            # These two leave the game's version as it is, so having seen that says nothing.
            case EventType.TURN_EXPIRING:
                began = game.clock_started_at
                return is_awaited and bool(game.warned_turn and began and began <= row.created_at)
            case EventType.MESSAGE_SENT:
                spoke_at = self._spoke_at.get((game.pk, seat.player_id))
                return spoke_at is None or spoke_at <= row.created_at
        raise ValueError(f"Nothing says for how long {row.type} holds.")

    def _has_begun(self, row: Notification, seat: Seat) -> bool:
        """Whether the player has acted in the turn, or has just set up a game against bots."""
        others = [other.player_id for other in self._seats[row.game_id] if other != seat]
        is_alone = seat.game.creator_id == seat.player_id and not any(others)
        return any(
            _is_by(entry, seat) or (is_alone and entry.type == EntryType.STARTED)
            for entry in self._entries[row.game_id]
            if entry.version >= (row.version or 0)
        )

    def _has_ended(self, row: Notification, seat: Seat) -> bool:
        """Whether the player has ended the game themselves. Only its creator can call one off."""
        is_creator = seat.game.creator_id == seat.player_id
        return any(
            (entry.type == EntryType.RESIGNED and _is_by(entry, seat))
            or (entry.type == EntryType.ABORTED and entry.by == Actor.PLAYER and is_creator)
            for entry in self._entries[row.game_id]
        )


def _is_by(entry: LogEntry, seat: Seat) -> bool:
    return entry.by == Actor.PLAYER and entry.seat == seat.number


def _read_entries(rows: Sequence[Notification]) -> defaultdict[int | None, list[LogEntry]]:
    """Each game's log from one entry before the event, which may be a resignation."""
    types = (EventType.TURN_STARTED, EventType.GAME_FINISHED, EventType.GAME_ABORTED)
    ends = [Q(game=r.game_id, version__gte=(r.version or 0) - 1) for r in rows if r.type in types]
    entries = defaultdict[int | None, list[LogEntry]](list)
    for entry in LogEntry.objects.filter(Q(*ends, _connector="OR")) if ends else ():
        entries[entry.game_id].append(entry)
    return entries
