"""Warning and timing out players, and aborting games that nobody plays."""

from engine.errors import Rule
from engine.names import EndReason, EntryType, Status
from engine.state import Entry
from games.accounts.callers import Caller
from games.clocks import arrivals, deadlines, outages, steps
from games.common.enums import Actor, EventType
from games.common.errors import Code, Problem
from games.models import Work
from games.play.journal import Journal
from games.play.locking import change_game, lock_game
from games.play.presenting import present_game
from games.play.shapes.games import Game
from games.play.work import claim_game, game_job
from games.tables.leaving import drop_out


def time_out(caller: Caller, game_id: str) -> Game:
    """Make the running clock expire now, so that a test need not wait for it."""

    def change(journal: Journal) -> None:
        row, seat = journal.game, journal.state.position.seat
        if not journal.state.setup.is_scripted:
            detail = "Only a scripted game can be timed out; create one with `setup.seed`."
            raise Problem(Code.FORBIDDEN, detail)
        if row.status != Status.ACTIVE:
            detail = f"No clock is running, because the game is {row.status}."
            raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=row.status)
        if row.turn_seconds is None:
            raise Problem(Code.FORBIDDEN, "This game has no clock; create one with `turn_seconds`.")
        if row.deadline is None:
            detail = "No clock is running, because a bot is to move or the clock is paused."
            raise Problem(Rule.NOT_YOUR_TURN, detail, seat=seat)
        if row.banks:
            row.banks[seat] = 0
        # The log and the events must be those of a real time-out.
        drop_out(journal, Entry(EntryType.TIMED_OUT, seat), Actor.SYSTEM)

    return present_game(change_game(caller, game_id, change, "time_out"), caller)


@game_job(Work.CLOCK)
def check_clock(game_pk: int) -> None:
    with claim_game(Work.CLOCK, pk=game_pk) as claimed:
        # With no web process, nobody can move, so nobody may time out. The game falls due again
        # later, when the outage has been added to the deadline.
        if claimed and not outages.find_silence():
            _check(game_pk)


def _check(game_pk: int) -> None:
    """Warn, time out or abort, if that is due. Nobody times out while their move may be waiting."""
    with lock_game(game_pk) as journal:
        row, seat = journal.game, journal.state.position.seat
        # A web process stores an outage before its progress, so the progress is read first.
        progress = arrivals.read_progress()
        if row.clock_started_at:
            _settle_deadline(journal)
        warning_time, expiry = (
            deadlines.find_warning_time(row, journal.state.turn.number),
            deadlines.find_expiry(row),
        )
        if row.deadline and row.deadline <= journal.now:
            if row.deadline <= progress:
                drop_out(journal, Entry(EntryType.TIMED_OUT, seat), Actor.SYSTEM)
        elif warning_time and warning_time <= journal.now:
            row.warned_turn = journal.state.turn.number
            journal.notify(EventType.TURN_EXPIRING, [seat])
        elif expiry and expiry <= journal.now:
            reason = EndReason.EXPIRED if row.status == Status.WAITING else EndReason.ABANDONED
            journal.append(Actor.SYSTEM, Entry(EntryType.ABORTED, reason=reason))
        journal.reschedule()


def _settle_deadline(journal: Journal) -> None:
    started = journal.game.clock_started_at
    if started and started > journal.now + steps.TOLERANCE:
        # The system clock has stepped back. Nobody knows how much of the turn was used.
        journal.game.clock_started_at = journal.now
    deadline = deadlines.find_deadline(journal.game, journal.seats[journal.state.position.seat])
    if deadlines.outdates_warning(journal.game, deadline):
        journal.game.warned_turn = 0
    if deadline != journal.game.deadline:
        kind = EntryType.CLOCK_EXTENDED if deadline else EntryType.CLOCK_PAUSED
        by = Actor.SYSTEM if deadline and journal.game.deadline else Actor.APP
        journal.append(by, Entry(kind, journal.state.position.seat))
