"""Deleting games that have ended."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from engine.errors import Rule
from engine.names import ENDED
from games.accounts.callers import Caller
from games.accounts.shapes import MAX_KEEP_DAYS
from games.common.errors import Problem
from games.models import App, Game, Ticket
from games.play.journal import lock_game, lock_visible_game
from games.runtime import announcements
from games.runtime.announcements import Topic

# For each app, in each run of the pruning task.
MAX_EXPIRED_AT_ONCE = 5000


def delete_game(caller: Caller, game_id: str) -> None:
    """Its log, events and deliveries go with it. Ratings and statistics stay as they are."""
    with lock_visible_game(caller, game_id) as journal:
        if (status := journal.game.status) not in ENDED:
            detail = f"Only a game that has ended can be deleted, and this one is {status}."
            raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=status)
        _delete(journal.game)


def delete_expired_games() -> None:
    """An imported game is dated as it was played, so it would go the moment that it came."""
    for app_pk, days in App.objects.filter(keep_games_days__gt=0).values_list(
        "pk", "keep_games_days"
    ):
        cutoff = timezone.now() - timedelta(days=min(days or 0, MAX_KEEP_DAYS))
        ended = Game.objects.filter(
            app=app_pk, status__in=ENDED, updated_at__lt=cutoff, imported=False
        )
        for game_pk in ended.values_list("pk", flat=True)[:MAX_EXPIRED_AT_ONCE]:
            with suppress(Game.DoesNotExist), lock_game(game_pk) as journal:
                _delete(journal.game)


def _delete(game: Game) -> None:
    Ticket.objects.filter(game=game).update(game=None)
    Game.objects.filter(pk=game.pk).delete()
    announcements.announce(Topic("game", game.pk))
