"""Changing a game in memory: ask the engine, append, run the clock, and note whom to tell.

Every change to a game is made in a journal, which `storing` then writes.
"""

from collections.abc import Iterable, Sequence
from contextvars import copy_context
from copy import deepcopy
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, Self, Unpack

from django.conf import settings
from django.utils import timezone

from engine.errors import Rule
from engine.game import apply, begin, play_each
from engine.names import ENDED, ActionType, EndReason, EntryType, Status
from engine.state import Action, Entry, State
from engine.tables import get_bot
from games.clocks import arrivals, deadlines
from games.common.enums import Actor, EventType
from games.common.errors import Problem
from games.events.outbox import Details, NewEvent
from games.models import (
    Game,
    Player,
    Seat,
)
from games.models.deals import Deal
from games.play import replays
from games.play.damage import DamagedGame
from games.play.replays import History, Replayed

_STATUS_EVENTS = {
    Status.ACTIVE: EventType.GAME_STARTED,
    Status.FINISHED: EventType.GAME_FINISHED,
    Status.ABORTED: EventType.GAME_ABORTED,
}
ACTION_ENTRIES = {EntryType(kind) for kind in ActionType}
CLOCK_ENTRIES = (EntryType.CLOCK_EXTENDED, EntryType.CLOCK_PAUSED)
# A game's deal never changes.
CHANGEABLE_COLUMNS = [
    field.attname for field in Game._meta.concrete_fields if field not in Deal._meta.fields
]
_get_columns = attrgetter(*CHANGEABLE_COLUMNS)


class Step(NamedTuple):
    """A new entry of the log, and the states on either side of it."""

    version: int
    entry: Entry
    by: Actor
    at: datetime
    deadline: datetime | None
    # None in a damaged game.
    states: tuple[State, State] | None


class Journal:
    def __init__(self, game: Game, seats: Sequence[Seat], *, may_be_paused: bool = True) -> None:
        self.game, self.seats = game, seats
        self.now = timezone.now()
        self.steps: list[Step] = []
        self.events: list[NewEvent] = []
        self.must_reschedule = False
        # A batch is stored after its requests have ended, but their traces go on into its tasks.
        self.context = copy_context()
        # The game's row as it was read. A copy of a dict or a list shows a change within it too.
        self.before: dict[str, Any] = {
            name: deepcopy(value) if isinstance(value, dict | list) else value
            for name, value in zip(CHANGEABLE_COLUMNS, _get_columns(game), strict=True)
        }
        self._may_be_paused = may_be_paused
        self._arrived_at = arrivals.get_arrival(self.now)
        # Times in a log never run backwards, even if the system clock does.
        self._logged_at = max(self.now, game.updated_at)

    @classmethod
    def begin(cls, game: Game, players: Sequence[Player | None]) -> Self:
        """The empty log of a new game, with a seat for each of `players`."""
        game.created_at = game.updated_at = game.created_at or timezone.now()
        game.banks = [game.bank_seconds] * len(players) if game.bank_seconds else None
        journal = cls(game, [Seat(game=game, number=n, player=p) for n, p in enumerate(players)])
        journal.history = History((), begin(game.load_setup()))
        journal.reschedule()
        return journal

    @cached_property
    def history(self) -> History:
        """It is replayed on first use, so refusing a caller costs no replay."""
        return replays.load_history(self.game)

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def replayed(self) -> Replayed:
        return Replayed(self.game, self.seats, self.state, self.game.updated_at, self.game.deadline)

    def play(self, by: Actor, seat: int, actions: Sequence[Action]) -> None:
        """Add a seat's actions to the log, or raise a `Refusal` that names the one at fault."""
        limit = settings.KINGDOM_MAX_UNDOS
        steps = list(play_each(self.state, seat, actions, undo_limit=limit))
        if steps[-1][1].turn == self.state.turn:
            deadlines.give_back(self.game, self.seats[seat], self._arrived_at, self.now)
        for entry, state in steps:
            self._advance(by, entry, state)

    def append(self, by: Actor, *entries: Entry) -> None:
        """Add entries to the log, or raise the engine's `Refusal`."""
        for entry in entries:
            self._advance(by, entry, apply(self.state, entry))

    def restore(self, entry: Entry, by: Actor, at: datetime, deadline: datetime | None) -> None:
        """Add an entry that was made elsewhere, under its own times, and tell nobody."""
        self._add_step(entry, by, at, deadline, apply(self.state, entry))

    def abort(self, by: Actor) -> None:
        """End the game with no result. This is the only change that a damaged game allows."""
        try:
            self.append(by, Entry(EntryType.ABORTED))
        except DamagedGame as error:
            self._abort_damaged(by, error)

    def notify(
        self,
        kind: EventType,
        numbers: Iterable[int],
        about: Seat | None = None,
        **more: Unpack[Details],
    ) -> None:
        """Tell the players in these seats, and the app, as of the newest entry."""
        game = self.game
        players = [pk for number in numbers if (pk := self.seats[number].player_id)]
        if game.damaged_version is None:
            table = self.state.table
            reason, bots = table.end_reason, [seat.bot for seat in table.seats]
        else:
            reason, bots = EndReason.ABORTED, [None] * len(self.seats)
        seats = [(seat.player_id, bot) for seat, bot in zip(self.seats, bots, strict=True)]
        details = Details(seats=seats) | more
        if reason:
            details["end_reason"] = reason
        if about:
            details |= Details(seat=about.number, player=about.player_id)
        if kind is EventType.GAME_FINISHED and game.rated:
            details["rating_changes"] = [seat.rating_change for seat in self.seats]
        # When a turn has ended, a clock that runs is the next player's.
        deadline = None if kind is EventType.TURN_ENDED else game.deadline
        self.events.append(NewEvent(kind, game.version, players, deadline, details))

    def notify_others(self, kind: EventType, about: Seat) -> None:
        """Tell everyone else at the table what one seat's player has done."""
        self.notify(
            kind, (seat.number for seat in self.seats if seat.number != about.number), about
        )

    def reseat(self, number: int, player: Player | None) -> None:
        """Say who has a seat from the newest entry on. The game must be locked."""
        seat = self.seats[number]
        seat.player, seat.since_version, seat.seen_version = player, self.game.version, 0
        seat.save()

    def reschedule(self) -> None:
        """Work out again what the game needs next, even if nothing is appended."""
        self.must_reschedule = True

    def list_changed_columns(self) -> set[str]:
        pairs = zip(self.before.items(), _get_columns(self.game), strict=True)
        return {name for (name, old), new in pairs if old != new}

    def _advance(self, by: Actor, entry: Entry, state: State) -> None:
        before = self.state
        self._run_clock(entry, state)
        self._add_step(entry, by, self._logged_at, self.game.deadline, state)
        status, is_new_turn = state.table.status, state.turn != before.turn
        if awaits_a_human(before) and (is_new_turn or not awaits_a_human(state)):
            self.notify(EventType.TURN_ENDED, [before.position.seat])
        if status is not before.table.status and status in _STATUS_EVENTS:
            self.notify(_STATUS_EVENTS[status], range(len(self.seats)))
        if is_new_turn and awaits_a_human(state):
            self.notify(EventType.TURN_STARTED, [state.position.seat])

    def _abort_damaged(self, by: Actor, error: DamagedGame) -> None:
        """Set the game's columns directly, since a damaged game has no state to take them from."""
        game = self.game
        if game.status in ENDED:
            detail = f"The game is already {game.status}."
            raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=game.status)
        awaited = [s.number for s in self.seats if s.player_id and s.player_id == game.awaiting_id]
        game.status, game.open_seats, game.awaiting_id = Status.ABORTED, 0, None
        game.deadline = game.clock_started_at = game.due_at = None
        game.work, game.failures = "", 0
        self._add_step(Entry(EntryType.ABORTED), by, self._logged_at, None, None)
        if awaited:
            self.notify(EventType.TURN_ENDED, awaited)
        self.notify(EventType.GAME_ABORTED, range(len(self.seats)))
        if error.damage.state:
            self.history = History((), replays.salvage(error))

    def _add_step(
        self, entry: Entry, by: Actor, at: datetime, deadline: datetime | None, state: State | None
    ) -> None:
        self.game.version, self.game.updated_at = self.game.version + 1, at
        states = state and (self.state, state)
        self.steps.append(Step(self.game.version, entry, by, at, deadline, states))
        if state:
            self.history = History((*self.history.log, entry), state)

    def _run_clock(self, entry: Entry, after: State) -> None:
        game, before, seat = self.game, self.state, self.seats[after.position.seat]
        is_new_turn, awaits_human = after.turn != before.turn, awaits_a_human(after)
        deadline = game.deadline
        if is_new_turn or not awaits_human:
            deadlines.stop_clock(game, self.seats[before.position.seat], self._arrived_at)
        elif entry.type in CLOCK_ENTRIES:
            game.deadline = deadlines.find_deadline(game, seat)
        if is_new_turn and awaits_human and game.turn_seconds:
            deadlines.start_clock(game, seat, self.now, may_be_paused=self._may_be_paused)
        if is_new_turn or game.deadline != deadline:
            self.reschedule()


def awaits_a_human(state: State) -> bool:
    table = state.table
    return table.status is Status.ACTIVE and not get_bot(table.seats[state.position.seat])
