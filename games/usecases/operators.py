"""What an operator may do to a game. Each goes through the journal, like any other write."""

from engine.errors import Rule
from engine.names import EntryType
from engine.state import Entry
from games import journal, wake
from games.errors import Code, Problem
from games.models import Game, Work
from games.shapes.log import Actor


def abort(row: Game) -> None:
    with journal.open_by_pk(row.pk) as game:
        game.append(Actor.OPERATOR, Entry(EntryType.ABORTED))


def hand_to_bot(row: Game, seat: int, bot: str) -> None:
    with journal.open_by_pk(row.pk) as game:
        game.append(Actor.OPERATOR, Entry(EntryType.REPLACED, seat, bot=bot))


def extend_deadline(row: Game, seconds: int) -> None:
    with journal.open_by_pk(row.pk) as game:
        if game.game.deadline is None:
            raise Problem(Rule.GAME_NOT_ACTIVE, "No clock is running in this game.")
        game.game.extra_seconds += seconds
        game.append(Actor.OPERATOR, Entry(EntryType.CLOCK_EXTENDED, game.state.position.seat))


def retry(row: Game) -> None:
    """Work out afresh what the game needs, forget its failures, and send for a worker."""
    with journal.open_by_pk(row.pk) as game:
        game.reschedule()
    if not game.game.work:
        raise Problem(Code.FORBIDDEN, "This game has no pending work.")
    if game.game.work == Work.CLOCK:
        wake.send_task(Work.CLOCK, row.pk)
