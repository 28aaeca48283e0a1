"""Work goes on after the system clock has stepped back."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.clocks import steps
from games.models import Challenge, DailyChallenge, Game, Ranking
from games.runtime import due_work
from tests.support.client import ok
from tests.support.work import later, run_contests

# The models whose due rows `recover` need not move, each with the reason.
EXCUSED = {
    Game: "A game's `due_at` can be a deadline, so `recheck` finds games by their last change.",
}
WITH_DUE_WORK = [
    model
    for model in apps.get_app_config("games").get_models()
    if any(field.name == "due_at" for field in model._meta.fields)
]


@pytest.mark.parametrize("model", WITH_DUE_WORK)
def test_each_kind_of_due_work_is_recovered_or_excused(db, model):
    now = timezone.now()
    with CaptureQueriesContext(connection) as queries:
        steps.recover(now + timedelta(hours=1), now)

    update = f'UPDATE "{model._meta.db_table}" SET "due_at"'
    assert any(query["sql"].startswith(update) for query in queries) != (model in EXCUSED)


def test_a_ranking_and_a_new_daily_challenge_stay_due(backend, ada):
    terms = {"name": "Cup", "seats": 2, "turn_seconds": 60, "rounds": 1}
    ok(ada.post(f"/tournaments/{ok(backend.post('/tournaments', json=terms), 201)['id']}/join"))
    ok(backend.patch("/app", json={"daily_challenge": {}}))
    before = timezone.now()

    with later(hours=-1):
        steps.recover(before, timezone.now())

        for model in (Ranking, DailyChallenge):
            assert due_work.select_due(model.objects.all()).exists()


def test_a_step_just_before_midnight_opens_no_daily_challenge_early(backend):
    ok(backend.patch("/app", json={"daily_challenge": {}}))
    run_contests()
    midnight = DailyChallenge.objects.get().due_at

    steps.recover(midnight - timedelta(seconds=1), timezone.now())
    run_contests()

    assert (Challenge.objects.count(), DailyChallenge.objects.get().due_at) == (1, midnight)
