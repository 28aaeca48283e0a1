"""The one way to change a game: lock its row, replay, ask the engine, append, commit, announce."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from engine.game import apply, begin
from engine.hexes import NAMES
from engine.names import EntryType, SeatStatus, Status
from engine.state import Entry, State
from engine.tables import get_bot
from games import access, clock, notices, replays, statements, wake
from games.access import Caller
from games.models import Game, LogEntry, Player, Seat, Work
from games.notices import Notice
from games.replays import Replayed
from games.shapes.log import Actor
from games.shapes.webhooks import EventType
from games.wake import Topic

# How long a task that was sent may take before the sweep takes it for lost.
PATIENCE = timedelta(seconds=8)

_STATUS_EVENTS = {
    Status.ACTIVE: EventType.GAME_STARTED,
    Status.FINISHED: EventType.GAME_FINISHED,
    Status.ABORTED: EventType.GAME_ABORTED,
}
_CLOCK_ENTRIES = (EntryType.CLOCK_EXTENDED, EntryType.CLOCK_PAUSED)


class Journal:
    """A locked game. What is appended is stored when the block that opened it ends."""

    def __init__(self, game: Game, seats: Sequence[Seat], state: State) -> None:
        self.game = game
        self.seats = seats
        self.state = state
        # Times in a log never run backwards, even between machines whose clocks differ.
        self.now = max(timezone.now(), game.updated_at)
        self._rows: list[LogEntry] = []
        self._reseated: set[int] = set()
        self._notices: list[Notice] = []
        self._must_reschedule = False

    @property
    def replayed(self) -> Replayed:
        return Replayed(self.game, self.seats, self.state, self.game.updated_at, self.game.deadline)

    def append(self, by: Actor, *entries: Entry) -> None:
        """Add entries to the log, or raise the engine's `Refusal`."""
        for entry in entries:
            before, self.state = self.state, apply(self.state, entry)
            self._run_clock(before, entry)
            self._add_row(entry, by, self.now, self.game.deadline)
            self._notice_changes(before)

    def restore(self, entry: Entry, by: Actor, at: datetime, deadline: datetime | None) -> None:
        """Add an entry that was made elsewhere, under its own times, and tell nobody."""
        self.state = apply(self.state, entry)
        self._add_row(entry, by, at, deadline)

    def notify(self, kind: EventType, numbers: Iterable[int]) -> None:
        """Tell the players in these seats, and the app's webhooks, as of the newest entry."""
        players = [pk for number in numbers if (pk := self.seats[number].player_id)]
        self._notices.append(Notice(kind, self.state.version, players, self.game.deadline))

    def reseat(self, number: int, player: Player | None) -> None:
        """Say who has a seat from the newest entry on."""
        seat = self.seats[number]
        seat.player, seat.since_version, seat.seen_version = player, self.state.version, 0
        self._reseated.add(number)

    def reschedule(self) -> None:
        """Work out again what the game needs next, even if nothing is appended."""
        self._must_reschedule = True

    def store(self) -> None:
        # First in line after the commit, since watchers are waiting and workers are not.
        topics = {Topic("news", pk) for notice in self._notices for pk in notice.player_pks}
        wake.announce(*(topics | {Topic("game", self.game.pk)} if self._rows else topics))
        if self._rows:
            self._store_seats()
        if self._rows or self._must_reschedule:
            self._index()
            self._schedule()
            statements.append(self.game, self._rows)
            replays.remember(self.game, self.state)
        notices.record(self.game, self._notices, self.now)

    def _add_row(self, entry: Entry, by: Actor, at: datetime, deadline: datetime | None) -> None:
        self.game.updated_at = at
        self._rows.append(
            LogEntry(
                game_id=self.game.pk,
                version=self.state.version,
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
        game = self.game
        if game.turn_seconds is None or not _awaits_human(self.state):
            game.clock_started_at = None
        elif self.state.turn != before.turn:
            game.clock_started_at, game.extra_seconds = self.now, 0
        elif entry.type not in _CLOCK_ENTRIES:
            return
        game.deadline = clock.find_deadline(game)
        self.reschedule()

    def _notice_changes(self, before: State) -> None:
        status = self.state.table.status
        if status is not before.table.status and status in _STATUS_EVENTS:
            self.notify(_STATUS_EVENTS[status], range(len(self.seats)))
        if self.state.turn != before.turn and _awaits_human(self.state):
            self.notify(EventType.TURN_STARTED, [self.state.position.seat])

    def _store_seats(self) -> None:
        for seat, played in zip(self.seats, self.state.table.seats, strict=True):
            is_new = seat.number in self._reseated
            if is_new or seat.status != played.status:
                seat.status = played.status
                # `seen_version` is written without the game's lock, so leave it alone if possible.
                seat.save(update_fields=None if is_new else ["status"])

    def _index(self) -> None:
        game, table = self.game, self.state.table
        game.version, game.status = self.state.version, table.status
        waiting = table.seats if table.status is Status.WAITING else ()
        game.open_seats = sum(seat.status is SeatStatus.OPEN for seat in waiting)
        human = _awaits_human(self.state)
        game.awaiting_id = self.seats[self.state.position.seat].player_id if human else None

    def _schedule(self) -> None:
        game, status = self.game, self.state.table.status
        game.failures = 0
        if status is Status.SCORING or (status is Status.ACTIVE and not _awaits_human(self.state)):
            game.work = Work.SCORING if status is Status.SCORING else Work.BOT_TURN
            game.due_at = self.now + PATIENCE
            wake.send_task(game.work, game.pk)
            return
        # Within a turn the check stays as it is, since an outage may have brought it forward.
        if self._must_reschedule or game.clock_started_at is None:
            game.due_at = clock.find_next_check(game, self.state.turn.number, self.now)
            game.work = Work.CLOCK if game.due_at else ""


@contextmanager
def create(game: Game, players: Sequence[Player | None]) -> Iterator[Journal]:
    """Store a new game with a seat for each of `players`, and open its empty log."""
    with transaction.atomic(savepoint=False):
        game.created_at = game.updated_at = game.created_at or timezone.now()
        game.save()
        state = begin(game.load_setup())
        seats = [
            Seat(game=game, number=number, player=player, status=state.table.seats[number].status)
            for number, player in enumerate(players)
        ]
        journal = Journal(game, Seat.objects.bulk_create(seats), state)
        journal.reschedule()
        yield journal
        journal.store()


@contextmanager
def open_for(caller: Caller, game_id: str, *, unseen: bool = False) -> Iterator[Journal]:
    """Lock a game that the caller may see or, if `unseen`, any game of the caller's app."""
    with transaction.atomic():
        game, seats = access.find_game(caller, game_id, lock=True)
        if not unseen:
            access.require_sight(caller, game, seats)
        journal = Journal(game, seats, replays.load(game, seats).state)
        yield journal
        journal.store()


@contextmanager
def open_by_pk(game_pk: int) -> Iterator[Journal]:
    """Lock a game for a worker or an operator."""
    with transaction.atomic():
        found = statements.find_game(game_pk, lock=True)
        if found is None:
            raise Game.DoesNotExist
        journal = Journal(*found, replays.load(*found).state)
        yield journal
        journal.store()


def _awaits_human(state: State) -> bool:
    table = state.table
    return table.status is Status.ACTIVE and not get_bot(table.seats[state.position.seat])
