import pytest

from tests.support.client import get_id, ok, refusal, shown
from tests.support.work import later


def decline(sender, receiver):
    ok(receiver.post(f"{sender.start_game('ada', 'bob')}/leave"))


@pytest.mark.parametrize(("quota", "for_one_sender"), [(50, 5), (3, 2)])
def test_one_sender_cannot_use_up_a_receivers_quota(ada, bob, cy, settings, quota, for_one_sender):
    settings.KINGDOM_MAX_INVITATIONS = quota

    statuses = [ada.create_game("ada", "bob").status_code for _ in range(for_one_sender + 1)]

    assert statuses == [201] * for_one_sender + [409]
    ok(cy.create_game("cy", "bob"), 201)


def test_a_sender_who_keeps_being_declined_waits_longer_each_time(ada, bob, cy):
    for _ in range(3):
        decline(ada, bob)

    first = ada.create_game("ada", "bob")
    with later(minutes=11):
        decline(ada, bob)
        second = ada.create_game("ada", "bob")

    assert refusal(first) == refusal(second) == (429, "rate_limited")
    assert 500 < int(first.headers["Retry-After"]) <= 600 < int(second.headers["Retry-After"])
    ok(ada.create_game("ada", "cy"), 201)
    ok(bob.create_game("bob", "ada"), 201)


def test_accepting_forgets_the_declines(ada, bob):
    for _ in range(3):
        decline(ada, bob)
        decline(ada, bob)
        assert ok(bob.post(f"{ada.start_game('ada', 'bob')}/join"))["status"] == "active"


def test_inviting_and_aborting_has_an_end(ada, bob):
    for _ in range(20):
        ok(ada.post(f"{ada.start_game('ada', 'bob')}/abort"))

    assert refusal(ada.create_game("ada", "bob")) == (429, "rate_limited")


def test_a_game_shows_its_creator_even_after_they_left(ada, bob, game):
    table = ada.start_game("bob", "ada")
    ok(ada.post(f"{table}/leave"))

    creators = {f"/games/{found['id']}": found["creator"] for found in bob.read_all("/games")}

    assert creators == {game: None, table: shown("ada", "Ada")}
    assert bob.read(table)["creator"] == creators[table]


@pytest.mark.parametrize("ending", ["withdrawn", "left", "declined"])
def test_a_rematch_that_is_not_played_ends_and_can_be_offered_again(backend, ada, bob, cy, ending):
    game = backend.start_game("ada", "bob", visibility="public")
    ok(backend.post(f"{game}/abort"))
    tag = bob.get(game).headers["ETag"]
    offer = ok(ada.post(f"{game}/rematch"))["id"]
    shown = ok(bob.get(game, headers={"If-None-Match": tag}))["rematch"]
    assert shown == {"game": offer, "status": "waiting"}

    who, path = {"withdrawn": (ada, "abort"), "left": (ada, "leave"), "declined": (bob, "leave")}[
        ending
    ]
    assert ok(who.post(f"/games/{offer}/{path}"))["status"] == "aborted"

    assert (bob.read(game)["rematch"], cy.read_all("/games", open=True)) == (None, [])
    second = ok(bob.post(f"{game}/rematch"))["id"]
    assert ok(ada.post(f"{game}/rematch"))["id"] == second != offer
    [listed] = [found for found in ada.read_all("/games") if found["id"] == get_id(game)]
    assert listed["rematch"] == {"game": second, "status": "active"}
