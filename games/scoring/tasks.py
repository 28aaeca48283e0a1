from typing import Any

from celery import shared_task
from django.dispatch import receiver

from engine import scoring
from engine.formats.games import describe_result
from engine.names import EntryType, Status
from engine.state import Entry
from games.challenges import attempts
from games.common.enums import Actor
from games.models import Work
from games.play.locking import lock_game
from games.play.storing import work_due
from games.play.work import claim_game
from games.ratings.counting import count_game
from games.runtime.tasks import Task
from games.scenarios import bests
from games.tournaments import settling


@shared_task(base=Task)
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


@receiver(work_due)
def send_scoring(work: Work, game_pk: int, **kwargs: Any) -> None:
    if work is Work.SCORING:
        score_game.delay_on_commit(game_pk)
