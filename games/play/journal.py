"""The one way to change a game: lock its row, replay, ask the engine, append, commit, announce."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property
from typing import Unpack
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from engine.errors import Rule
from engine.game import apply, begin, play_each
from engine.hexes import NAMES
from engine.names import ENDED, EndReason, EntryType, SeatStatus, Status
from engine.state import Action, Entry, State
from engine.tables import get_bot
from games.common.enums import Actor, EventType
from games.common.errors import Problem
from games.events import outbox
from games.events.outbox import Details, NewEvent
from games.models import (
    Delivery,
    Event,
    Game,
    IdempotencyKey,
    LogEntry,
    Player,
    Seat,
    Work,
    statements,
)
from games.models.changes import Snapshot
from games.models.log import TILE_LETTERS
from games.play import damage, deadlines, replays
from games.play.damage import DamagedGame
from games.play.replays import Replayed
from games.play.search import QUICK_BOTS
from games.runtime import announcements
from games.runtime.announcements import Topic
from games.runtime.task_queue import send_task

# How long a task that was sent may take before the sweep sends it again.
TASK_RESEND_AFTER = timedelta(seconds=8)

_STATUS_EVENTS = {
    Status.ACTIVE: EventType.GAME_STARTED,
    Status.FINISHED: EventType.GAME_FINISHED,
    Status.ABORTED: EventType.GAME_ABORTED,
}
_CLOCK_ENTRIES = (EntryType.CLOCK_EXTENDED, EntryType.CLOCK_PAUSED)


class Journal:
    """A locked game. New entries, and every changed field of its rows, are stored at the end."""

    def __init__(self, game: Game, seats: Sequence[Seat]) -> None:
        self.game = game
        self.seats = seats
        self.now = timezone.now()
        # Times in a log never run backwards, even if the system clock does.
        self._logged_at = max(self.now, game.updated_at)
        self._game_before = Snapshot(game)
        self._seats_before = [Snapshot(seat) for seat in seats]
        self._rows: list[LogEntry] = []
        self._reseated: set[int] = set()
        self._events: list[NewEvent] = []
        self._must_reschedule = False

    @cached_property
    def state(self) -> State:
        """Replayed on first use, so that a caller can be refused before that work is done."""
        return replays.load_state(self.game)

    @property
    def replayed(self) -> Replayed:
        return Replayed(self.game, self.seats, self.state, self.game.updated_at, self.game.deadline)

    def play(self, by: Actor, seat: int, actions: Sequence[Action]) -> None:
        """Add a seat's actions to the log, or raise a `Refusal` that names the one at fault."""
        limit = settings.KINGDOM_MAX_UNDOS
        for entry, state in play_each(self.state, seat, actions, undo_limit=limit):
            self._advance(by, entry, state)

    def append(self, by: Actor, *entries: Entry) -> None:
        """Add entries to the log, or raise the engine's `Refusal`."""
        for entry in entries:
            self._advance(by, entry, apply(self.state, entry))

    def restore(self, entry: Entry, by: Actor, at: datetime, deadline: datetime | None) -> None:
        """Add an entry that was made elsewhere, under its own times, and tell nobody."""
        self.state = apply(self.state, entry)
        self._add_row(entry, by, at, deadline)

    def abort(self, by: Actor) -> None:
        """End the game with no result. Only this can be done to a damaged game too."""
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
        details = Details(end_reason=reason, seats=seats) | more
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
        """Say who has a seat from the newest entry on."""
        seat = self.seats[number]
        seat.player, seat.since_version, seat.seen_version = player, self.game.version, 0
        self._reseated.add(number)

    def reschedule(self) -> None:
        """Work out again what the game needs next, even if nothing is appended."""
        self._must_reschedule = True

    def store(self) -> None:
        """Write all changes, inside the transaction that holds the game's lock."""
        outgoing = self._settle()
        self._store_seats()
        statements.append(self.game, self._game_before.list_changes(), [*self._rows, *outgoing])
        self._follow_up(outgoing)

    def store_unlocked(self, key: IdempotencyKey | None) -> bool:
        """Write the actions of a game that was read with no lock, unless it has changed since."""
        outgoing = self._settle()
        rows = [*self._rows, *outgoing]
        changes_seats = self._reseated or any(s.list_changes() for s in self._seats_before)
        if changes_seats or not self._rows or len(rows) > statements.MAX_JOINED_ROWS:
            return False
        try:
            statements.append_unlocked(self.game, self._game_before.list_changes(), rows, key)
        except IntegrityError:
            return False
        self._follow_up(outgoing)
        return True

    def _settle(self) -> list[Event | Delivery]:
        """Bring the game's row in line with its new state, and prepare its events' rows."""
        if self._has_new_state():
            self._update_index()
            self._schedule()
        return outbox.prepare_rows(self.game, self._events, self.now)

    def _follow_up(self, outgoing: Sequence[Event | Delivery]) -> None:
        """All of this waits for the commit. Streams come first, since players are watching."""
        game = self.game
        if self._has_new_state():
            replays.remember(game, self.state)
        topics = outbox.list_topics(self._events, game.app_id)
        announcements.announce(*(topics | {Topic("game", game.pk)} if self._rows else topics))
        if self._has_new_state() and game.work in (Work.BOT_TURN, Work.SCORING):
            send_task(game.work, game.pk)
        outbox.send_soon(outgoing)

    def _has_new_state(self) -> bool:
        if self._rows:
            return self.game.damaged_version is None
        return self._must_reschedule

    def _advance(self, by: Actor, entry: Entry, state: State) -> None:
        before, self.state = self.state, state
        self._run_clock(before, entry)
        self._add_row(entry, by, self._logged_at, self.game.deadline)
        status = state.table.status
        if status is not before.table.status and status in _STATUS_EVENTS:
            self.notify(_STATUS_EVENTS[status], range(len(self.seats)))
        if state.turn != before.turn and _awaits_human(state):
            self.notify(EventType.TURN_STARTED, [state.position.seat])

    def _abort_damaged(self, by: Actor, error: DamagedGame) -> None:
        """There is no state to work the index out from, so it is written here."""
        game = self.game
        if game.status in ENDED:
            detail = f"The game is already {game.status}."
            raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=game.status)
        game.status, game.open_seats, game.awaiting_id = Status.ABORTED, 0, None
        game.deadline = game.clock_started_at = game.due_at = game.search_queued_at = None
        game.work, game.failures = "", 0
        self._add_row(Entry(EntryType.ABORTED), by, self._logged_at, None)
        self.notify(EventType.GAME_ABORTED, range(len(self.seats)))
        if error.damage.state:
            self.state = replays.salvage(error)

    def _add_row(self, entry: Entry, by: Actor, at: datetime, deadline: datetime | None) -> None:
        self.game.version += 1
        self.game.updated_at = at
        self._rows.append(
            statements.new_row(
                LogEntry,
                game_id=self.game.pk,
                version=self.game.version,
                at=at,
                deadline=deadline,
                by=by,
                type=entry.type,
                seat=entry.seat,
                tile=entry.tile and entry.tile[:TILE_LETTERS],
                origin=NAMES.get(entry.origin or 0),
                target=NAMES.get(entry.target or 0),
                bot=entry.bot,
                reason=entry.reason,
            )
        )

    def _run_clock(self, before: State, entry: Entry) -> None:
        game = self.game
        if game.turn_seconds is None or not _awaits_human(self.state):
            game.clock_started_at = None
        elif self.state.turn != before.turn:
            game.clock_started_at, game.extra_seconds = self.now, 0
        elif entry.type not in _CLOCK_ENTRIES:
            return
        game.deadline = deadlines.find_deadline(game)
        self.reschedule()

    def _update_index(self) -> None:
        game, table = self.game, self.state.table
        game.status = table.status
        waiting = table.seats if table.status is Status.WAITING else ()
        game.open_seats = sum(seat.status is SeatStatus.OPEN for seat in waiting)
        human = _awaits_human(self.state)
        game.awaiting_id = self.seats[self.state.position.seat].player_id if human else None
        for seat, played in zip(self.seats, table.seats, strict=True):
            seat.status = played.status

    def _schedule(self) -> None:
        game, status = self.game, self.state.table.status
        game.failures, game.search_queued_at = 0, None
        if status is Status.SCORING or (status is Status.ACTIVE and not _awaits_human(self.state)):
            game.work = Work.SCORING if status is Status.SCORING else Work.BOT_TURN
            game.due_at = self.now + TASK_RESEND_AFTER
            bot = get_bot(self.state.table.seats[self.state.position.seat])
            if status is Status.ACTIVE and bot not in QUICK_BOTS:
                game.search_queued_at = self.now
            return
        # Within a turn the check stays as it is, since an outage may have brought it forward.
        if self._must_reschedule or game.clock_started_at is None:
            game.due_at = deadlines.find_next_check(game, self.state.turn.number, self.now)
            game.work = Work.CLOCK if game.due_at else ""

    def _store_seats(self) -> None:
        for seat, before in zip(self.seats, self._seats_before, strict=True):
            # `seen_version` is written without the game's lock, so it may have changed unseen.
            if seat.number in self._reseated:
                seat.save()
            elif changed := before.list_changes():
                statements.update(seat, changed)


@contextmanager
def open_new_game(game: Game, players: Sequence[Player | None]) -> Iterator[Journal]:
    """Store a new game with a seat for each of `players`, and open its empty log."""
    with transaction.atomic(savepoint=False):
        game.created_at = game.updated_at = game.created_at or timezone.now()
        game.save()
        state = begin(game.load_setup())
        seats = [
            Seat(game=game, number=number, player=player, status=state.table.seats[number].status)
            for number, player in enumerate(players)
        ]
        journal = Journal(game, Seat.objects.bulk_create(seats))
        journal.state = state
        journal.reschedule()
        yield journal
        journal.store()


@contextmanager
def lock_game(key: UUID | int) -> Iterator[Journal]:
    """Lock a game by its public id or its primary key. Raises `Game.DoesNotExist`."""
    with damage.atomic():
        journal = Journal(*statements.find_game(key, lock=True))
        yield journal
        journal.store()


def _awaits_human(state: State) -> bool:
    table = state.table
    return table.status is Status.ACTIVE and not get_bot(table.seats[state.position.seat])
