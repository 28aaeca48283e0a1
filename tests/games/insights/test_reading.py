import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import App
from tests.games.insights.test_month import LESSON
from tests.release import archive
from tests.support.client import graphql_code, ok, pointers, refusal
from tests.support.installation import Installation
from tests.support.work import later, run_due_work


def test_a_quiet_day_has_zeros_for_counts_and_nulls_for_shares_and_medians(read):
    answer = read()

    assert (len(answer["days"]), answer["scenarios"], answer["counted_since"]) == (30, [], None)
    assert {name for name, value in answer["days"][9].items() if value is None} == {
        *("returned_after_1_day", "returned_after_7_days", "returned_after_30_days"),
        *("median_game_turns", "median_game_seconds"),
        *("unmatched_share", "median_wait_seconds", "p90_wait_seconds"),
    }


def test_before_counting_began_only_new_players_and_their_later_returns_are_known(ada, read):
    App.objects.update(counted_since=timezone.now() + timedelta(days=3))

    with later(days=7):
        ada.read("/me")
        days = read(days=8)["days"]

    known = {name: value for name, value in days[7].items() if value is not None}
    assert known == {"day": days[7]["day"], "new_players": 1, "returned_after_7_days": 1}
    assert [day["games_started"] for day in days] == [0] * 5 + [None] * 3


@pytest.mark.slow
@pytest.mark.ignores_database_url
def test_an_upgrade_notes_when_counting_began_and_counts_the_earlier_players():
    with Installation("", "") as installation:
        (installation.folder / "data").mkdir()
        with closing(sqlite3.connect(installation.folder / "data/kingdom.sqlite3")) as database:
            database.executescript(archive.read(archive.ARCHIVE / "0.3.0", "database.sql"))
            database.executescript(
                "UPDATE games_player SET created_at = '2026-01-02 23:59:59';"
                "UPDATE games_player SET created_at = '2026-01-03 00:00:00' WHERE id = 1;"
            )

            installation.run("migrate", "--skip-checks")

            def ask(query):
                return database.execute(query).fetchall()

            [(players,)] = ask("SELECT count(*) FROM games_player")
            assert ask("SELECT DISTINCT counted_since IS NULL FROM games_app") == [(0,)]
            assert ask(
                "SELECT subject, sum(json_extract(counts, '$.new_players')) FROM games_total"
                " GROUP BY 1 ORDER BY 1"
            ) == [("2026-01-02", players - 1), ("2026-01-03", 1)]


def test_graphql_gives_the_same(backend, ada, game, read):
    ok(backend.put("/scenarios/one", json=LESSON), 201)
    ok(ada.post(f"{game}/resign"))
    run_due_work()
    rest = read(days=2)

    answer = backend.query(
        """{ insights(days: 2) {
          days { day gamesFinished returnedAfter1Day endings { resigned } seats { wins } }
          scenarios { slug name started finished stars } } }"""
    )["insights"]

    assert answer["scenarios"] == rest["scenarios"]
    assert [day["day"] for day in answer["days"]] == [day["day"] for day in rest["days"]]
    assert answer["days"][0] == {
        "day": rest["days"][0]["day"],
        "gamesFinished": 1,
        "returnedAfter1Day": None,
        "endings": {"resigned": 1},
        "seats": [{"wins": [0, 1]}],
    }


@pytest.mark.parametrize("days", [0, 401])
def test_days_out_of_range_are_refused(backend, days):
    response = backend.get("/app/insights", params={"days": days})
    answer = backend.graphql("query($n: Int) { insights(days: $n) { countedSince } }", n=days)

    assert (refusal(response)[1], pointers(response)) == ("invalid_request", ["/days"])
    assert graphql_code(answer).lower() == "invalid_request"


def test_an_app_sees_only_its_own(stranger, game, today):
    assert today()["games_started"] == 1
    assert stranger.read("/app/insights")["days"][0]["games_started"] == 0


@pytest.mark.parametrize("size", [1, 6])
def test_reading_takes_the_same_queries_at_any_size(
    backend, ada, read, size, django_assert_num_queries
):
    for number in range(size):
        ok(backend.put(f"/scenarios/s{number}", json={"name": "S"}), 201)
        with later(days=-number):
            ok(ada.post(f"/scenarios/s{number}/games"), 201)
    read()

    with django_assert_num_queries(3):  # The key, the scenarios, and the totals.
        backend.read("/app/insights")
