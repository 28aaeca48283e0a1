"""Each thing is counted once, whatever happens to it or to the worker."""

from datetime import UTC, datetime
from unittest import mock

import pytest
import time_machine
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from games.accounts import sightings
from games.insights import totals
from games.insights.totals import add_up_insights
from games.models import Game, Increment, Milestone, Total, Visit
from games.operations.interventions import hand_to_bot
from tests.games.insights.test_month import LESSON
from tests.games.offline.test_offline import upload
from tests.games.offline.test_scenarios import play
from tests.support import scenarios, tasks
from tests.support.client import ok
from tests.support.locks import needs_row_locks, race
from tests.support.work import later, match_tickets, run_due_work


def resign(player, game):
    ok(player.post(f"{game}/resign"))
    run_due_work()


def test_every_way_in_makes_one_new_player(backend, ada, sign_up, sign_in, issuer, today):
    ok(backend.put("/players/ada", json={"name": "Ada L."}))
    sign_up()
    for _ in range(2):
        ok(sign_in(issuer.sign("eve")), 201)

    assert today()["new_players"] == 3


def test_what_is_deleted_before_the_worker_comes_still_counts(backend, ada, game, today):
    resign(ada, game)
    ok(backend.delete(game), 204)
    ok(backend.delete("/players/ada"), 204)

    day = today()

    assert (day["new_players"], day["active_players"]) == (2, 1)
    assert (day["games_started"], day["games_finished"], day["endings"]["resigned"]) == (1, 1, 1)


def test_a_player_is_active_on_both_sides_of_midnight_and_once_on_each(backend, read):
    with time_machine.travel(datetime(2031, 1, 1, 23, 59, 59, tzinfo=UTC), tick=False) as clock:
        ada = backend.add_player("ada")
        ada.read("/me")
        clock.shift(2)
        for _ in range(2):
            ada.read("/me")
            second, first = read(days=2)["days"]

    assert (first["active_players"], second["active_players"]) == (1, 1)
    assert (first["returned_after_1_day"], first["returned_after_7_days"]) == (1, None)


def test_a_visit_is_pruned_after_two_days_but_not_before_it_is_counted(ada, read):
    ada.read("/me")
    sightings.store()

    with later(days=2):
        tasks.prune()
        assert read()["days"][2]["active_players"] == 1
        tasks.prune()

    assert not Visit.objects.exists()


def test_a_worker_that_fails_half_way_has_counted_nothing(ada, game, today):
    with (
        mock.patch("django.db.models.QuerySet.delete", side_effect=OperationalError),
        pytest.raises(OperationalError),
    ):
        add_up_insights()

    assert today()["games_started"] == 1


def test_a_backlog_is_worked_off_in_batches(backend, monkeypatch, today):
    monkeypatch.setattr(totals, "BATCH", 2)
    for name in "abcde":
        backend.add_player(name).read("/me")

    day = today()

    assert (day["new_players"], day["active_players"]) == (5, 5)


@needs_row_locks
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("has_total", [False, True])
def test_two_workers_at_once_lose_nothing_and_add_nothing_twice(backend, has_total, today):
    if has_total:
        backend.add_player("first")
        add_up_insights()
    backend.add_player("ada").read("/me")
    sightings.store()

    race(add_up_insights, lambda: (backend.add_player("bob"), add_up_insights()))

    day = today()
    assert (day["new_players"], day["active_players"]) == (2 + has_total, 1)


@needs_row_locks
@pytest.mark.django_db(transaction=True)
def test_a_late_commit_is_counted(backend, stranger, today):
    race(lambda: backend.add_player("slow"), lambda: (stranger.add_player("b"), add_up_insights()))

    assert today()["new_players"] == 1


def test_the_sweep_sends_the_worker_within_a_minute_and_only_while_there_is_work(ada):
    def is_sent():
        with later(seconds=30), mock.patch.object(add_up_insights, "delay") as send:
            tasks.sweep()
        return send.called

    assert is_sent()
    add_up_insights()
    assert not is_sent()
    ada.read("/me")
    sightings.store()
    assert is_sent()


def test_a_move_touches_no_table_of_the_insights(backend, ada):
    """Not even the last move of a scenario, which ends its game."""
    actions = ok(backend.put("/scenarios/one", json=LESSON), 201)["solution"]["actions"]
    game = f"/games/{ok(ada.post('/scenarios/one/games'), 201)['id']}"

    with CaptureQueriesContext(connection) as queries:
        assert ok(ada.play(game, *actions))["status"] == "scoring"

    sql = " ".join(query["sql"] for query in queries)
    assert not [m for m in (Increment, Milestone, Total, Visit) if m._meta.db_table in sql]


def test_an_import_counts_for_nothing_and_an_upload_once_on_the_day_it_comes(
    backend, ada, cy, game, read
):
    resign(ada, game)
    record = backend.read(f"{game}/record")
    with later(days=2):
        *_, played = read(days=3)["days"]
        ok(backend.post("/records", json=record), 201)
        for status in (201, 200):
            ok(upload(cy, record), status)

        now, _, then = read(days=3)["days"]

    assert then == played
    assert (now["games_uploaded"], now["games_started"], now["games_finished"]) == (1, 0, 0)


def test_a_damaged_game_counts_as_aborted(backend, game, today):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE games_logentry SET type = 'nonsense' WHERE version = 3")

    backend.post(f"{game}/abort")

    assert Game.objects.get().damaged_version
    assert today()["endings"]["aborted"] == 1


def test_a_bot_that_takes_over_a_seat_is_no_opponent(ada, game, today):
    hand_to_bot(Game.objects.get(), 1, "easy")
    resign(ada, game)

    assert today()["bots"] == []


def test_a_ticket_that_is_cancelled_twice_or_too_late_counts_once(ada, bob, cy, today):
    tickets = [(one, ok(one.post("/tickets"), 201)["id"]) for one in (ada, bob)]
    match_tickets()
    tickets.append((cy, ok(cy.post("/tickets"), 201)["id"]))
    for player, ticket in tickets * 2:
        ok(player.delete(f"/tickets/{ticket}"))

    day = today()

    assert (day["tickets"], day["unmatched_share"]) == (3, 1 / 3)


def test_a_player_counts_once_in_a_scenario_with_their_best(backend, ada, read):
    solution = ok(backend.put("/scenarios/one", json=LESSON), 201)["solution"]
    ok(backend.put("/scenarios/one", json=LESSON | {"stars": [0, *[solution["gold"]] * 2]}))
    best, poor = solution["actions"], ["F5", "G5", "E6", "end_turn"]
    seen = []
    for actions in (poor, best, poor):
        ok(ada.play(f"/games/{ok(ada.post('/scenarios/one/games'), 201)['id']}", *actions))
        run_due_work()
        [scenario] = read()["scenarios"]
        seen.append((scenario["started"], scenario["finished"], scenario["stars"]))

    assert seen == [(1, 1, [0, 1, 0, 0]), (1, 1, [0, 0, 0, 1]), (1, 1, [0, 0, 0, 1])]


def test_a_scenario_counts_offline_too_and_a_restart_does_not_count_again(backend, ada, bob, read):
    ok(upload(ada, play(scenarios.put(backend, "one"))), 201)
    for player in (ada, bob, bob):
        scenarios.start(player, "one")

    [scenario] = read()["scenarios"]

    assert (scenario["started"], scenario["finished"], sum(scenario["stars"])) == (2, 1, 1)


def test_a_scenario_that_is_scored_after_its_players_erasure_keeps_nothing(backend, ada, read):
    actions = ok(backend.put("/scenarios/one", json=LESSON), 201)["solution"]["actions"]
    ok(ada.play(f"/games/{ok(ada.post('/scenarios/one/games'), 201)['id']}", *actions))
    ok(backend.delete("/players/ada"), 204)
    run_due_work()

    assert read()["scenarios"][0]["started"] == 1
    assert not Milestone.objects.exists()
