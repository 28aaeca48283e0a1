"""Turn clocks."""

from engine.names import EntryType
from engine.state import Entry
from games import journal
from games.shapes.log import Actor
from games.usecases.leaving import drop_out


def check_clock(game_pk: int) -> None:
    """Time the seat out if its deadline has passed. A move that got the lock first stands."""
    with journal.open_by_pk(game_pk) as game:
        if game.game.deadline and game.game.deadline <= game.now:
            drop_out(game, Entry(EntryType.TIMED_OUT, game.state.position.seat), Actor.SYSTEM)
