"""A document changes a ladder's terms, and ends a running season only if the request says so."""

import pytest
import time_machine

from tests.support.client import ok, refusal
from tests.support.work import from_now, later, run_contests

BLITZ = {"name": "Blitz", "seats": 2, "turn_seconds": 60}
PATH = "/ladders/blitz"
MONTHLY = BLITZ | {"ends_at": "2031-01-31T00:00:00+09:00", "repeats_monthly": True}


def read_season(app):
    ladder = app.read(PATH)
    return ladder["season"], ladder["status"]


@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize(
    ("days", "outcome"),
    [
        (None, (1, "finished")),
        ({"ends_at": -1}, (1, "finished")),
        ({"ends_at": 1}, (1, "open")),
        ({"starts_at": 1}, (2, "scheduled")),
    ],
    ids=["left out", "ended", "ends sooner", "starts later"],
)
def test_a_running_season_is_cut_short_only_on_request(production, days, outcome, repeats):
    running = BLITZ | {"ends_at": from_now(days=9), "repeats_monthly": repeats}
    before = ok(production.put(PATH, json=running), 201)
    times = {name: from_now(days=count) for name, count in (days or {}).items()}
    ladders = [BLITZ | times | {"slug": "blitz"}] if days else []
    document = {"settings": {"chat": "text"}, "ladders": ladders, "scenarios": []}

    def send(**query):
        return production.put("/app/config", json=document, params=query)

    assert refusal(send(delete_played_scenarios=True)) == (409, "consent_needed")
    assert [change["needs"] for change in ok(send(dry_run=True))["changes"]] == [
        None,
        "end_seasons",
    ]
    assert (production.read(PATH), production.read("/app")["chat"]) == (before, "off")
    assert production.read_all("/events") == []

    ok(send(end_seasons=True))
    assert ok(send())["changes"] == []
    run_contests()
    assert read_season(production) == outcome
    assert ok(send())["changes"] == []


def test_a_running_season_keeps_its_start_and_its_tickets(staging, production, ada, changes):
    times = {"starts_at": from_now(days=-3), "ends_at": from_now(days=1)}
    before = ok(production.put(PATH, json=BLITZ | times), 201)
    ok(ada.post("/tickets", json={"ladder": "blitz"}), 201)
    ok(staging.put(PATH, json=BLITZ | {"name": "Endless", "starts_at": from_now(days=-1)}), 201)

    assert changes() == [("update", "blitz", None)]
    assert production.read(PATH) == before | {"name": "Endless", "ends_at": None, "waiting": 1}


def test_a_season_that_has_not_begun_is_just_cancelled(production, changes):
    ok(production.put(PATH, json=BLITZ | {"starts_at": from_now(days=1)}), 201)

    assert changes() == [("delete", "blitz", None)]
    assert read_season(production) == (1, "cancelled")


def test_a_ladder_that_has_ended_is_not_started_elsewhere(staging, production, changes):
    ok(staging.put(PATH, json=BLITZ | {"ends_at": from_now(days=1)}), 201)

    with later(days=2):
        assert changes() == []


@pytest.mark.parametrize("has_worker_run", [False, True])
def test_a_stored_document_changes_nothing_in_a_later_month(staging, production, has_worker_run):
    with time_machine.travel("2031-01-10T00:00Z"):
        ok(staging.put(PATH, json=MONTHLY), 201)
        document = staging.read("/app/config")
        ok(production.put("/app/config", json=document))

    with time_machine.travel("2031-02-10T00:00Z"):
        if has_worker_run:
            run_contests()
        assert ok(production.put("/app/config", json=document))["changes"] == []
        run_contests()
        assert staging.read("/app/config") == document
        assert read_season(production) == (2, "open")


def test_a_monthly_ladder_keeps_its_day_when_it_is_copied_in_a_short_month(
    staging, production, changes
):
    with time_machine.travel("2031-01-10T00:00Z"):
        ok(staging.put(PATH, json=MONTHLY), 201)
    with time_machine.travel("2031-02-10T00:00Z"):
        run_contests()
        assert changes() == [("create", "blitz", None)]
        ok(staging.put(PATH, json=MONTHLY | {"name": "Bullet"}))
        assert changes() == [("update", "blitz", None)]

    with time_machine.travel("2031-03-10T00:00Z"):
        run_contests()
        assert {app.read(PATH)["ends_at"] for app in (staging, production)} == {
            "2031-03-30T15:00:00Z"
        }
