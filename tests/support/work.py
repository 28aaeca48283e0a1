"""Standing in for a worker in tests that have none. tests/e2e runs the real one."""

from celery import current_app

from games import tasks  # noqa: F401  (It registers the tasks.)
from games.models import Game, Work


def run_due_work():
    """Play bots' turns and score games until every game waits for a human or has ended."""
    while game := Game.objects.filter(work__in=[Work.BOT_TURN, Work.SCORING]).first():
        current_app.tasks[f"games.{game.work}"](game.pk)
