"""End-game scoring."""

from collections.abc import Callable

from engine import scoring
from engine.names import EntryType, Status
from engine.state import Entry
from games.common.enums import Actor
from games.play.journal import Journal, lock_game
from games.ratings.counting import count_game
from games.rulebook.scores import present_result


def score_game(game_pk: int, *note_results: Callable[[Journal], None]) -> None:
    """The status changes under the lock, so a task that is delivered twice scores once.

    With `note_results`, higher subjects keep the result in the same transaction.
    """
    with lock_game(game_pk) as journal:
        if journal.state.table.status is Status.SCORING:
            scores = scoring.score_game(journal.state)
            journal.game.result = present_result(scores).model_dump(mode="json")
            count_game(journal.game, journal.seats, journal.state.table, scores)
            for note_result in note_results:
                note_result(journal)
            journal.append(Actor.SYSTEM, Entry(EntryType.FINISHED))
