"""Deleting games that have ended."""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engine.errors import Rule
from engine.names import ENDED
from games.accounts.callers import Caller
from games.accounts.shapes.apps import MAX_KEEP_DAYS
from games.common.errors import Problem
from games.models import App, Game, Ticket
from games.play.locking import lock_visible_game
from games.runtime import announcements
from games.runtime.announcements import Topic

GAMES_AT_ONCE = 50
# For one run of the pruning task, which comes every ten minutes.
RUN_SECONDS = 480


def delete_game(caller: Caller, game_id: str) -> None:
    """Its log, events and deliveries go with it. Ratings and statistics stay as they are."""
    with lock_visible_game(caller, game_id) as journal:
        if (status := journal.game.status) not in ENDED:
            detail = f"Only a game that has ended can be deleted, and this one is {status}."
            raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=status)
        delete_games([journal.game.pk])


def delete_expired_games() -> None:
    """Apps take turns, a batch each, until all of their old games are gone or the time is up."""
    stop_at = time.monotonic() + RUN_SECONDS
    apps = list(App.objects.filter(keep_games_days__gt=0))
    while apps and time.monotonic() < stop_at:
        apps = [app for app in apps if _delete_batch(app) == GAMES_AT_ONCE]


def select_expired(app: App) -> QuerySet[Game]:
    """Imported games never expire, since their dates are from before they came."""
    if not app.keep_games_days:
        return app.games.none()
    cutoff = timezone.now() - timedelta(days=min(app.keep_games_days, MAX_KEEP_DAYS))
    return app.games.filter(status__in=ENDED, updated_at__lt=cutoff, imported=False)


@transaction.atomic
def _delete_batch(app: App) -> int:
    unlocked = select_expired(app).select_for_update(skip_locked=True).values_list("pk", flat=True)
    pks = list(unlocked[:GAMES_AT_ONCE])
    delete_games(pks)
    return len(pks)


def delete_games(game_pks: list[int]) -> None:
    Ticket.objects.filter(game__in=game_pks).update(game=None)
    Game.objects.filter(pk__in=game_pks).only("public_id").delete()
    announcements.announce(*(Topic("game", pk) for pk in game_pks))
