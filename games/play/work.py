"""A game's due work."""

from collections.abc import Iterator
from contextlib import contextmanager

from games.models import Game, Work
from games.models.due_work import FAILURES_UNTIL_STUCK
from games.play.damage import DamagedGame
from games.runtime import due_work


@contextmanager
def claim_game(work: Work, **filters: int) -> Iterator[Game | None]:
    with due_work.claim(Game.objects.filter(work=work, **filters)) as game:
        try:
            yield game
        except Game.DoesNotExist:
            # It was aborted and deleted meanwhile.
            pass
        except DamagedGame as error:
            # Nothing helps until an operator repairs or aborts it.
            due_work.note_failure(error.game, FAILURES_UNTIL_STUCK)
