"""How often, and when, a player may change their name or avatar."""

import pytest

from tests.support.client import ok, refusal
from tests.support.work import later


def rename_by_verdict(backend, reporter, player_id):
    report = ok(reporter.post("/reports", json={"player": player_id, "reason": "name"}), 201)
    ok(backend.patch(f"/reports/{report['id']}", json={"status": "renamed"}))


def test_five_changes_a_day_and_only_real_ones_count(backend, sign_up):
    guest = sign_up()
    ok(backend.patch("/app", json={"blocked_words": ["troll"]}))
    free = [{"name": "Gus"}, {"avatar": "none"}, {"country": "de"}]
    counted = [
        {"name": "A"},
        {"avatar": "a"},
        {"name": "B", "avatar": "b"},
        {"avatar": "none"},
        {"name": "Gus"},
    ]

    assert refusal(guest.patch("/me", json={"name": "Troll"})) == (422, "blocked_word")
    for change in (*free, *counted, *free):
        ok(guest.patch("/me", json=change))

    for change in ({"name": "C"}, {"avatar": "c"}):
        assert refusal(guest.patch("/me", json=change)) == (429, "rate_limited")
    assert guest.read("/me")["name"] == "Gus"
    ok(backend.patch(f"/players/{guest.id}", json={"name": "C"}))


@pytest.mark.parametrize("change", [{"name": "Other"}, {"avatar": "other"}])
def test_a_muted_player_changes_neither(change, backend, sign_up):
    guest = sign_up()
    ok(backend.put(f"/players/{guest.id}/mute"), 204)

    assert refusal(guest.patch("/me", json=change)) == (403, "muted")
    ok(guest.patch("/me", json={"country": "de"}))


def test_a_moderators_name_stays_for_thirty_days(backend, ada, sign_up):
    guest = backend.acting_as(sign_up().id)
    rename_by_verdict(backend, ada, guest.read("/me")["id"])

    with later(days=29):
        refused = guest.patch("/me", json={"name": "Gus"})
        ok(guest.patch("/me", json={"avatar": "fox"}))
    assert refusal(refused) == (403, "forbidden")
    assert refused.json()["params"]["until"] == guest.read("/me/export")["renamed_until"]
    with later(days=30, seconds=1):
        assert ok(guest.patch("/me", json={"name": "Gus"}))["name"] == "Gus"


def test_a_backend_that_sends_the_name_at_each_sign_in_does_not_undo_the_verdict(backend, ada, bob):
    rename_by_verdict(backend, ada, "bob")

    assert ok(backend.put("/players/bob", json={"name": "Bob"}))["name"] == "Player"
    assert ok(backend.patch("/players/bob", json={"name": "Robert"}))["name"] == "Robert"
    with later(days=30, seconds=1):
        assert ok(backend.put("/players/bob", json={"name": "Bob"}))["name"] == "Bob"
