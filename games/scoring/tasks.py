from engine import scoring
from engine.formats.games import describe_result
from engine.names import EntryType, Status
from engine.state import Entry
from games.challenges import attempts
from games.common.enums import Actor
from games.models import Work
from games.play.locking import lock_game
from games.play.work import claim_game, game_job
from games.ratings.counting import count_game
from games.scenarios import bests
from games.tournaments import settling


@game_job(Work.SCORING)
def score_game(game_pk: int) -> None:
    """All that a result changes is stored in the transaction that finishes its game."""
    with claim_game(Work.SCORING, pk=game_pk) as claimed:
        if claimed is None:
            return
        with lock_game(game_pk) as journal:
            game, table = journal.game, journal.state.table
            if table.status is Status.SCORING:
                scores = scoring.score_game(journal.state)
                game.result = describe_result(scores)
                if not (game.scenario or game.retry_of or journal.state.setup.start):
                    count_game(game, journal.seats, table, scores)
                bests.note_result(journal)
                attempts.note_result(journal)
                settling.note_result(journal)
                journal.append(Actor.SYSTEM, Entry(EntryType.FINISHED))
