"""The columns that repeat parts of a game's state, so that queries and workers can find it."""

from engine.names import SeatStatus, Status
from engine.tables import get_bot
from games.clocks import deadlines
from games.models import Seat, Work
from games.play.journal import Journal, awaits_a_human
from games.play.search import QUICK_BOTS


def has_new_state(journal: Journal) -> bool:
    if journal.steps:
        return journal.game.damaged_version is None
    return journal.must_reschedule


def update_game(journal: Journal) -> None:
    game, state = journal.game, journal.state
    game.status = state.table.status
    waiting = state.table.seats if game.status is Status.WAITING else ()
    game.open_seats = sum(seat.status is SeatStatus.OPEN for seat in waiting)
    mover = journal.seats[state.position.seat]
    game.awaiting_id = mover.player_id if awaits_a_human(state) else None
    _schedule(journal)


def update_seats(journal: Journal) -> list[Seat]:
    """Gives those that have changed."""
    changed = []
    for seat, played in zip(journal.seats, journal.state.table.seats, strict=True):
        if seat.status != played.status:
            seat.status = played.status
            changed.append(seat)
    return changed


def _schedule(journal: Journal) -> None:
    game, state, now = journal.game, journal.state, journal.now
    game.failures = 0
    if game.status is Status.SCORING:
        game.work, game.due_at = Work.SCORING, now
    elif game.status is Status.ACTIVE and not awaits_a_human(state):
        bot = get_bot(state.table.seats[state.position.seat])
        game.work, game.due_at = Work.BOT_TURN if bot in QUICK_BOTS else Work.SEARCH, now
    # Within a turn, keep the time of the next clock check. An outage may have made it earlier.
    elif journal.must_reschedule or game.clock_started_at is None:
        game.due_at = deadlines.find_next_check(game, state.turn.number, now)
        game.work = Work.CLOCK if game.due_at else ""
