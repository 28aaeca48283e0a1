"""Watching a ladder's games."""

from tests.games.ladders.test_ladders import BLITZ, LADDER, match
from tests.support.client import get_id, ok, refusal
from tests.support.work import from_now, later, run_contests

WATCHED = BLITZ | {"visibility": "public", "running_scores": True}


def test_a_ladders_games_are_private_unless_it_says_otherwise(backend, ada, bob, cy):
    ok(backend.patch("/app", json={"public_api": True}))
    assert ok(backend.put(LADDER, json=BLITZ), 201)["visibility"] == "private"
    hidden = match(ada, bob)

    assert ok(backend.put(LADDER, json=WATCHED))["visibility"] == "public"

    shown = match(ada, backend.add_player("dan"))
    assert refusal(cy.get(hidden)) == (404, "not_found")
    listed = cy.read_all("/games", public=True, ladder="blitz")
    assert [game["id"] for game in listed] == [get_id(shown)]


def test_without_the_public_api_a_ladder_is_private(backend, ada, bob):
    assert refusal(backend.put(LADDER, json=WATCHED)) == (403, "forbidden")
    ok(backend.patch("/app", json={"public_api": True}))
    ok(backend.put(LADDER, json=WATCHED), 201)

    ok(backend.patch("/app", json={"public_api": False}))

    assert ada.read(LADDER)["visibility"] == ada.read(match(ada, bob))["visibility"] == "private"


def test_the_next_season_is_watched_alike(backend):
    ok(backend.patch("/app", json={"public_api": True}))
    monthly = {"ends_at": from_now(days=1), "repeats_monthly": True}
    ok(backend.put(LADDER, json=WATCHED | monthly), 201)

    with later(days=2):
        run_contests()

    ladder = backend.read(LADDER)
    assert (ladder["season"], ladder["visibility"], ladder["running_scores"]) == (2, "public", True)
