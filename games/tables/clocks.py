"""Turn clocks, the time that they give back, and games that nobody plays."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from celery import shared_task
from django.conf import settings
from django.db.models import F
from django.utils import timezone

from engine.names import EndReason, EntryType, Status
from engine.state import Entry
from games.common.enums import Actor, EventType
from games.models import Game, Outage, Work
from games.play import deadlines
from games.play.journal import Journal, lock_game
from games.play.work import claim_game
from games.runtime import clock_steps, heartbeats
from games.runtime.outages import recheck
from games.runtime.tasks import Task
from games.tables.leaving import drop_out

# Every request replays the log. Past this length, time that is given back is logged only when the
# clock is next checked.
MAX_PROMPT_VERSION = 2000


class ShedMove(NamedTuple):
    game_id: UUID
    app_pk: int
    player_id: str | None
    arrived_at: datetime
    may_retry_at: datetime


def give_time_back(moves: Sequence[ShedMove]) -> None:
    """Record an outage for each shed move of a player whose clock ran. A worker then logs it."""
    running = Game.objects.filter(
        public_id__in=[move.game_id for move in moves], deadline__isnull=False
    )
    columns = running.values_list("pk", "public_id", "app", "awaiting__external_id")
    game_pks = {tuple(mover): pk for pk, *mover in columns}
    # Only a turn's first shed move is logged at once, since the server is short of CPU. The later
    # ones are logged together when the clock is next checked, which is before any time-out.
    earlier = Outage.objects.filter(game__in=running, began_at__gte=F("game__clock_started_at"))
    logged = set(earlier.values_list("game", flat=True))
    outages = Outage.objects.bulk_create(
        Outage(game_id=pk, began_at=move.arrived_at, ended_at=move.may_retry_at)
        for move in moves
        if (pk := game_pks.get((move.game_id, move.app_pk, move.player_id)))
    )
    owed = running.filter(pk__in=[outage.game_id for outage in outages]).exclude(pk__in=logged)
    recheck(owed.filter(version__lt=MAX_PROMPT_VERSION))


@shared_task(base=Task)
def check_clock(game_pk: int) -> None:
    with claim_game(Work.CLOCK, pk=game_pk) as claimed:
        # With no web process, nobody can move, so nobody may time out. The game falls due again
        # later, when the outage has been added to the deadline.
        if claimed and not heartbeats.find_web_down_since(timezone.now()):
            _check(game_pk)


def _check(game_pk: int) -> None:
    """Warn, time out or abort, if that is due. A move that got the lock first stands."""
    with lock_game(game_pk) as journal:
        row, seat = journal.game, journal.state.position.seat
        if row.clock_started_at:
            _settle_deadline(journal)
        warning_time, expiry = (
            deadlines.find_warning_time(row, journal.state.turn.number),
            deadlines.find_expiry(row),
        )
        if row.deadline and row.deadline <= journal.now:
            if not _may_have_move_queued(journal.now - row.deadline):
                drop_out(journal, Entry(EntryType.TIMED_OUT, seat), Actor.SYSTEM)
        elif warning_time and warning_time <= journal.now:
            row.warned_turn = journal.state.turn.number
            journal.notify(EventType.TURN_EXPIRING, [seat])
        elif expiry and expiry <= journal.now:
            reason = EndReason.EXPIRED if row.status == Status.WAITING else EndReason.ABANDONED
            journal.append(Actor.SYSTEM, Entry(EntryType.ABORTED, reason=reason))
        journal.reschedule()


def _may_have_move_queued(overdue: timedelta) -> bool:
    """A move that came in time may still wait for a thread, or for its time to be given back."""
    longest = timedelta(seconds=settings.KINGDOM_QUEUE_SECONDS + 2)
    return overdue < longest and heartbeats.are_moves_late()


def _settle_deadline(journal: Journal) -> None:
    started = journal.game.clock_started_at
    if started and started > journal.now + clock_steps.TOLERANCE:
        # The system clock has stepped back. Nobody knows how much of the turn was used.
        journal.game.clock_started_at = journal.now
    deadline = deadlines.find_deadline(journal.game, journal.seats[journal.state.position.seat])
    if deadlines.outdates_warning(journal.game, deadline):
        journal.game.warned_turn = 0
    if deadline != journal.game.deadline:
        kind = EntryType.CLOCK_EXTENDED if deadline else EntryType.CLOCK_PAUSED
        by = Actor.SYSTEM if deadline and journal.game.deadline else Actor.APP
        journal.append(by, Entry(kind, journal.state.position.seat))
