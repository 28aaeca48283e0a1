"""End-game scoring."""

from engine import scoring
from engine.names import EntryType, Status
from engine.state import Entry
from games import journal, present
from games.shapes.log import Actor


def score_game(game_pk: int) -> None:
    with journal.open_by_pk(game_pk) as game:
        if game.state.table.status is Status.SCORING:
            game.game.result = present.result(scoring.score_game(game.state)).model_dump(
                mode="json"
            )
            game.append(Actor.SYSTEM, Entry(EntryType.FINISHED))
