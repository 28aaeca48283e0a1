"""Standing in for a worker in tests that have none. tests/e2e runs the real one."""

from datetime import timedelta

import time_machine
from django.utils import timezone

from games.events.sequencing import sequence_all
from games.ladders.running import run_ladder
from games.models import App, Challenge, DailyChallenge, Game, Ladder, Voiding, Webhook, Work
from games.moderation.sanctions import lift_expired, select_expired
from games.moderation.voiding import continue_voiding
from games.push.queueing import queue_notifications, select_behind
from games.push.sending import send_notifications
from games.runtime.due_work import select_due
from games.tournaments.rounds import select_with_work
from tests.support import tasks
from tests.support.client import ok, pick_action


def run_due_work():
    """Play bots' turns and score games until every game waits for a human or has ended."""
    jobs = {
        Work.BOT_TURN: tasks.play_bot_turn,
        Work.SEARCH: lambda pk: tasks.run_searches(),
        Work.SCORING: tasks.score_game,
    }
    while game := select_due(Game.objects.filter(work__in=jobs)).first():
        jobs[game.work](game.pk)


def deliver_webhooks():
    for pk in Webhook.objects.values_list("pk", flat=True):
        tasks.deliver(pk)


def send_pushes():
    sequence_all()
    for feed in select_behind():
        queue_notifications(feed.pk)
    send_notifications()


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


def run_contests():
    """What sweeps and workers would do about challenges and tournaments, until players must act."""
    for _ in range(4):
        run_due_work()
        now = timezone.now()
        for order in DailyChallenge.objects.filter(due_at__lte=now):
            tasks.set_daily_challenge(order.pk)
        for challenge in Challenge.objects.filter(due_at__lte=timezone.now()):
            tasks.run_challenge(challenge.pk)
        for tournament in select_due(select_with_work()):
            tasks.run_tournament(tournament.pk)
        for ladder in select_due(Ladder.objects.all()):
            run_ladder(ladder.pk)


def run_moderation():
    for player in select_expired():
        lift_expired(player.pk)
    while order := select_due(Voiding.objects.all()).first():
        continue_voiding(order.pk)


def play_rated(game, winner, loser):
    """Two turns each, which is enough for any rated game to count. Then the loser resigns."""
    for _ in range(4):
        (winner if winner.read(game)["legal"] else loser).finish_turn(game)
    ok(loser.post(f"{game}/resign"))
    run_due_work()


def from_now(**delay):
    return (timezone.now() + timedelta(**delay)).isoformat()


def play_out(player, game):
    """Play the first legal action to the end of a game against bots."""
    while (view := player.read(game))["status"] == "active":
        while view["legal"]:
            view = ok(player.play(game, pick_action(view)))
        run_due_work()
    return view
