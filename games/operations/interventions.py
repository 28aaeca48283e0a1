"""What an operator may do to a game. Each goes through the journal, like any other write."""

from engine.errors import Rule
from engine.names import EntryType
from engine.state import Entry
from games.clocks.rechecks import recheck
from games.common.enums import Actor
from games.common.errors import Code, Problem
from games.models import Game, Work
from games.play.locking import lock_game


def abort(row: Game) -> None:
    with lock_game(row.pk) as journal:
        journal.abort(Actor.OPERATOR)


def hand_to_bot(row: Game, seat: int, bot: str) -> None:
    with lock_game(row.pk) as journal:
        journal.append(Actor.OPERATOR, Entry(EntryType.REPLACED, seat, bot=bot))


def extend_deadline(row: Game, seconds: int) -> None:
    with lock_game(row.pk) as journal:
        if journal.game.deadline is None:
            raise Problem(Rule.GAME_NOT_ACTIVE, "No clock is running in this game.")
        journal.game.extra_seconds += seconds
        journal.append(Actor.OPERATOR, Entry(EntryType.CLOCK_EXTENDED, journal.state.position.seat))


def retry(row: Game) -> None:
    """Reset the game's failures, and queue the task that it needs next."""
    with lock_game(row.pk) as journal:
        journal.reschedule()
    if not journal.game.work:
        raise Problem(Code.FORBIDDEN, "This game has no pending work.")
    recheck(Game.objects.filter(pk=row.pk, work=Work.CLOCK))
