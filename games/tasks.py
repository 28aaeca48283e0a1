"""Celery's way in. Each task takes ids, checks that its work is still due, and may run twice."""

from celery import shared_task

from games.challenges import attempts, creating, running
from games.coach import advice
from games.events import deliveries
from games.matchmaking import matcher
from games.operations import pruning, sweep
from games.play import bots, scoring
from games.play.failures import count_failure
from games.tables import clocks
from games.tournaments import rounds, settling


@shared_task(name="games.play_bot_turn")
def play_bot_turn(game_pk: int) -> None:
    bots.play_bot_turn(game_pk)


@shared_task(name="games.score_game")
def score_game(game_pk: int) -> None:
    with count_failure(game_pk):
        scoring.score_game(game_pk, attempts.note_result, settling.note_result)


@shared_task(name="games.check_clock")
def check_clock(game_pk: int) -> None:
    with count_failure(game_pk):
        clocks.check_clock(game_pk)


@shared_task(name="games.deliver")
def deliver(webhook_pk: int) -> None:
    deliveries.deliver(webhook_pk)


@shared_task(name="games.give_hints")
def give_hints() -> None:
    advice.advise(advice.HINT)


@shared_task(name="games.give_reviews")
def give_reviews() -> None:
    advice.advise(advice.REVIEW)


@shared_task(name="games.match_tickets")
def match_tickets(app_pk: int) -> None:
    matcher.match_tickets(app_pk)


@shared_task(name="games.set_daily_challenge")
def set_daily_challenge(app_pk: int) -> None:
    creating.set_daily_challenge(app_pk)


@shared_task(name="games.run_challenge")
def run_challenge(challenge_pk: int) -> None:
    running.run_challenge(challenge_pk)


@shared_task(name="games.run_tournament")
def run_tournament(tournament_pk: int) -> None:
    rounds.run_tournament(tournament_pk)


@shared_task(name="games.prune")
def prune() -> None:
    pruning.prune()


@shared_task(name="games.sweep")
def sweep_overdue_work() -> None:
    sweep.sweep()
