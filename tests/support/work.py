"""Standing in for a worker in tests that have none. tests/e2e runs the real one."""

from datetime import timedelta

import time_machine
from celery import current_app
from django.utils import timezone

from games import tasks
from games.models import App, Game, Webhook, Work


def run_due_work():
    """Play bots' turns and score games until every game waits for a human or has ended."""
    while game := Game.objects.filter(work__in=[Work.BOT_TURN, Work.SCORING]).first():
        current_app.tasks[f"games.{game.work}"](game.pk)


def deliver_webhooks():
    for pk in Webhook.objects.values_list("pk", flat=True):
        tasks.deliver(pk)


def later(**delay):
    return time_machine.travel(timezone.now() + timedelta(**delay))


def check_clocks():
    """What the sweep and a worker would do about every clock that is due."""
    for game in Game.objects.filter(work=Work.CLOCK, due_at__lte=timezone.now()):
        tasks.check_clock(game.pk)
    run_due_work()


def match_tickets():
    for pk in App.objects.values_list("pk", flat=True):
        tasks.match_tickets(pk)
