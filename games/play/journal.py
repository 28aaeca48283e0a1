"""The one way to change a game: read its row, replay, ask the engine, append, commit, announce."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any, Self, Unpack
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from engine.errors import Rule
from engine.game import apply, begin, play_each
from engine.hexes import NAMES
from engine.names import ENDED, ActionType, EndReason, EntryType, SeatStatus, Status
from engine.state import Action, Entry, State
from engine.tables import get_bot
from games.accounts.access import not_found, read_id
from games.accounts.callers import Caller
from games.clocks import arrivals, deadlines
from games.common.enums import Actor, EventType
from games.common.errors import Problem
from games.events import outbox
from games.events.outbox import Details, NewEvent
from games.models import (
    Delivery,
    Event,
    Game,
    LogEntry,
    Player,
    Seat,
    Webhook,
    Work,
)
from games.play import damage, replays
from games.play.access import require_sight
from games.play.damage import DamagedGame
from games.play.repeats import change_once
from games.play.replays import History, Replayed
from games.play.search import QUICK_BOTS
from games.runtime import announcements
from games.runtime.announcements import Topic

# Sent with `work` and `game_pk` when a game needs a worker at once. The tasks use the journal
# themselves, so it can't import them.
work_due = Signal()

_STATUS_EVENTS = {
    Status.ACTIVE: EventType.GAME_STARTED,
    Status.FINISHED: EventType.GAME_FINISHED,
    Status.ABORTED: EventType.GAME_ABORTED,
}
ACTION_ENTRIES = {EntryType(kind) for kind in ActionType}
CLOCK_ENTRIES = (EntryType.CLOCK_EXTENDED, EntryType.CLOCK_PAUSED)


class Journal:
    """A game that is being changed. Its entries, events and row are stored at the end."""

    def __init__(self, game: Game, seats: Sequence[Seat], *, may_be_paused: bool = True) -> None:
        self.game = game
        self.seats = seats
        self._may_be_paused = may_be_paused
        self.now = timezone.now()
        # Times in a log never run backwards, even if the system clock does.
        self._logged_at = max(self.now, game.updated_at)
        self._arrived_at = arrivals.get_arrival(self.now)
        self._rows: list[LogEntry] = []
        self._changed_seats: set[int] = set()
        self._events: list[NewEvent] = []
        self._must_reschedule = False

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
        self.history = History((*self.history.log, entry), apply(self.state, entry))
        self._add_row(entry, by, at, deadline)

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
        self._events.append(NewEvent(kind, game.version, players, game.deadline, details))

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
        self._must_reschedule = True

    def store(self) -> None:
        """Write all changes, inside the transaction that holds the game's lock."""
        outgoing = self._settle(outbox.select_webhooks(self.game.app_id))
        for number in self._changed_seats:
            self.seats[number].save(update_fields=["status"])
        if self._rows or self._must_reschedule:
            self.game.save()
        _insert([*self._rows, *outgoing])
        self._follow_up(outgoing)

    @classmethod
    def begin(cls, game: Game, players: Sequence[Player | None]) -> Self:
        """The empty log of a new game, with a seat for each of `players`. See `store_new`."""
        game.created_at = game.updated_at = game.created_at or timezone.now()
        game.banks = [game.bank_seconds] * len(players) if game.bank_seconds else None
        journal = cls(game, [Seat(game=game, number=n, player=p) for n, p in enumerate(players)])
        journal.history = History((), begin(game.load_setup()))
        journal.reschedule()
        return journal

    @classmethod
    def store_new(cls, journals: Sequence[Self]) -> None:
        """Write new games of one app. Any number of them take the same few statements."""
        if not journals:
            return
        webhooks = outbox.select_webhooks(journals[0].game.app_id)
        outgoing = {journal: journal._settle(webhooks) for journal in journals}  # noqa: SLF001
        _insert([row for j in journals for row in (j.game, *j.seats, *j._rows, *outgoing[j])])  # noqa: SLF001
        for journal in journals:
            journal._follow_up(outgoing[journal])  # noqa: SLF001

    def _settle(self, webhooks: Iterable[Webhook]) -> list[Event | Delivery]:
        """Bring the game's row in line with its new state, and prepare its events' rows."""
        if self._has_new_state():
            self._update_index()
            self._schedule()
        return outbox.prepare_rows(self.game.app_id, self.game, self._events, webhooks)

    def _follow_up(self, outgoing: Sequence[Event | Delivery]) -> None:
        """Announce the change and send its tasks after the commit, beginning with the streams."""
        game = self.game
        if self._has_new_state():
            replays.remember(game, self.history)
        topics = outbox.list_topics(self._events, game.app_id)
        announcements.announce(*(topics | {Topic("game", game.pk)} if self._rows else topics))
        if self._has_new_state() and game.work in (Work.BOT_TURN, Work.SEARCH, Work.SCORING):
            work_due.send(Game, work=Work(game.work), game_pk=game.pk)
        outbox.send_soon(outgoing)

    def _has_new_state(self) -> bool:
        if self._rows:
            return self.game.damaged_version is None
        return self._must_reschedule

    def _advance(self, by: Actor, entry: Entry, state: State) -> None:
        before, self.history = self.state, History((*self.history.log, entry), state)
        self._run_clock(before, entry)
        self._add_row(entry, by, self._logged_at, self.game.deadline)
        status = state.table.status
        if status is not before.table.status and status in _STATUS_EVENTS:
            self.notify(_STATUS_EVENTS[status], range(len(self.seats)))
        if state.turn != before.turn and _awaits_human(state):
            self.notify(EventType.TURN_STARTED, [state.position.seat])

    def _abort_damaged(self, by: Actor, error: DamagedGame) -> None:
        """Set the game's columns directly, since a damaged game has no state to take them from."""
        game = self.game
        if game.status in ENDED:
            detail = f"The game is already {game.status}."
            raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=game.status)
        game.status, game.open_seats, game.awaiting_id = Status.ABORTED, 0, None
        game.deadline = game.clock_started_at = game.due_at = None
        game.work, game.failures = "", 0
        self._add_row(Entry(EntryType.ABORTED), by, self._logged_at, None)
        self.notify(EventType.GAME_ABORTED, range(len(self.seats)))
        if error.damage.state:
            self.history = History((), replays.salvage(error))

    def _add_row(self, entry: Entry, by: Actor, at: datetime, deadline: datetime | None) -> None:
        self.game.version += 1
        self.game.updated_at = at
        self._rows.append(
            LogEntry(
                game=self.game,
                version=self.game.version,
                at=at,
                deadline=deadline,
                by=by,
                type=entry.type,
                seat=entry.seat,
                tile=entry.tile,
                origin=NAMES.get(entry.origin or 0),
                target=NAMES.get(entry.target or 0),
                bot=entry.bot,
                reason=entry.reason,
            )
        )

    def _run_clock(self, before: State, entry: Entry) -> None:
        game, seat = self.game, self.seats[self.state.position.seat]
        is_new_turn, awaits_human = self.state.turn != before.turn, _awaits_human(self.state)
        deadline = game.deadline
        if is_new_turn or not awaits_human:
            deadlines.stop_clock(game, self.seats[before.position.seat], self._arrived_at)
        elif entry.type in CLOCK_ENTRIES:
            game.deadline = deadlines.find_deadline(game, seat)
        if is_new_turn and awaits_human and game.turn_seconds:
            deadlines.start_clock(game, seat, self.now, may_be_paused=self._may_be_paused)
        if is_new_turn or game.deadline != deadline:
            self.reschedule()

    def _update_index(self) -> None:
        game, table = self.game, self.state.table
        game.status = table.status
        waiting = table.seats if table.status is Status.WAITING else ()
        game.open_seats = sum(seat.status is SeatStatus.OPEN for seat in waiting)
        human = _awaits_human(self.state)
        game.awaiting_id = self.seats[self.state.position.seat].player_id if human else None
        for seat, played in zip(self.seats, table.seats, strict=True):
            if seat.status != played.status:
                seat.status = played.status
                self._changed_seats.add(seat.number)

    def _schedule(self) -> None:
        game, status = self.game, self.state.table.status
        game.failures = 0
        if status is Status.SCORING:
            game.work, game.due_at = Work.SCORING, self.now
        elif status is Status.ACTIVE and not _awaits_human(self.state):
            bot = get_bot(self.state.table.seats[self.state.position.seat])
            game.work, game.due_at = Work.BOT_TURN if bot in QUICK_BOTS else Work.SEARCH, self.now
        # Within a turn, keep the time of the next clock check. An outage may have made it earlier.
        elif self._must_reschedule or game.clock_started_at is None:
            game.due_at = deadlines.find_next_check(game, self.state.turn.number, self.now)
            game.work = Work.CLOCK if game.due_at else ""


def change_game(
    caller: Caller,
    game_id: str,
    change: Callable[[Journal], None],
    operation: str,
    *arguments: object,
) -> Replayed:
    """Make a caller's change under the game's lock, once for each idempotency key."""

    def run() -> Replayed:
        with lock_visible_game(caller, game_id) as journal:
            change(journal)
        return journal.replayed

    return change_once(caller, run, operation, game_id, *arguments)


@contextmanager
def lock_game(key: UUID | int) -> Iterator[Journal]:
    """Lock a game by its public id or its primary key. Raises `Game.DoesNotExist`."""
    with damage.keep_mark(), transaction.atomic():
        wanted = {"public_id": key} if isinstance(key, UUID) else {"pk": key}
        game = Game.objects.select_for_update(no_key=True).get(**wanted)
        journal = Journal(game, replays.load_seats(game))
        yield journal
        journal.store()


@contextmanager
def lock_visible_game(caller: Caller, game_id: str, *, invited: bool = False) -> Iterator[Journal]:
    try:
        with lock_game(read_id(game_id, "game")) as journal:
            require_sight(caller, journal.game, journal.seats, invited=invited)
            yield journal
    except Game.DoesNotExist:
        raise not_found("game") from None


def _insert(rows: Sequence[Any]) -> None:
    for model in (Game, Seat, LogEntry, Event, Delivery):
        own: list[Any] = [row for row in rows if isinstance(row, model)]
        model.objects.bulk_create(own)


def _awaits_human(state: State) -> bool:
    table = state.table
    return table.status is Status.ACTIVE and not get_bot(table.seats[state.position.seat])
