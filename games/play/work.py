"""A game's due work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from games.models import Game, Work
from games.models.due_work import FAILURES_UNTIL_STUCK
from games.play.damage import DamagedGame
from games.runtime import due_work
from games.runtime.jobs import DEFAULT_QUEUE, due_job

_TASKS: dict[str, Any] = {}


def game_job(
    work: Work, *, queue: str = DEFAULT_QUEUE, most: int | None = None
) -> Callable[[Callable[..., None]], Any]:
    """Declare the task that does one kind of a game's work, as a `due_job`.

    Each sweep sends the task for the games in which that work is due, up to `most` games.
    """

    def list_calls() -> Any:
        return due_work.select_due(Game.objects.filter(work=work)).values_list("pk")[:most]

    def declare(run: Callable[..., None]) -> Any:
        _TASKS[work] = due_job(queue=queue, calls=list_calls)(run)
        return _TASKS[work]

    return declare


def send(game: Game) -> None:
    """Send the task that the game needs at once. A clock waits for the sweep."""
    if game.work and game.work != Work.CLOCK:
        _TASKS[game.work].delay(game.pk)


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
