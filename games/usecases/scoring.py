"""End-game scoring."""

from engine import scoring
from engine.names import EntryType, Status
from engine.state import Entry
from games import journal, present
from games.shapes.log import Actor
from games.usecases.standings import count_game


def score_game(game_pk: int) -> None:
    """The status changes under the lock, so a task that is delivered twice scores once."""
    with journal.open_by_pk(game_pk) as game:
        if game.state.table.status is Status.SCORING:
            scores = scoring.score_game(game.state)
            game.game.result = present.result(scores).model_dump(mode="json")
            game.append(Actor.SYSTEM, Entry(EntryType.FINISHED))
            count_game(game.game, game.seats, scores)
