"""A restricted player and strangers. tests/input/test_twin_worlds.py has what each may learn."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.games.friends.test_friends import ask, list_friends
from tests.support.client import ok, refusal
from tests.support.work import from_now

WAYS_TO_RESTRICT = {
    "PATCH": lambda app: app.patch("/players/bob", json={"restricted": True}),
    "PUT": lambda app: app.put("/players/bob", json={"name": "B", "birth_date": from_now()[:10]}),
    "changePlayer": lambda app: app.query(
        'mutation { changePlayer(id: "bob", input: {restricted: true}) {id} }'
    ),
    "putPlayer": lambda app: app.query(
        'mutation { putPlayer(id: "bob", input: {name: "B", restricted: true}) {id} }'
    ),
}
restrict_bob = WAYS_TO_RESTRICT["PATCH"]


def test_a_stranger_has_a_neutral_name_until_they_are_a_friend(backend, ada, bob, game):
    def look():
        return [seat["player"] for seat in bob.read(game)["seats"]]

    restrict_bob(backend)
    first, own = look()
    ok(backend.patch("/players/ada", json={"name": "Hi", "avatar": "fox", "country": "de"}))

    assert re.fullmatch(r"Player \d{4}", first["name"])
    assert (first["id"], own["name"]) == ("ada", "Bob")
    assert look()[0] == first
    assert first.items() <= bob.read("/players/ada").items()
    assert ada.read(game)["seats"][1]["player"]["name"] == "Bob"
    ok(backend.put("/players/ada/friends/bob"), 204)
    assert look()[0] == {"id": "ada", "name": "Hi", "avatar": "fox", "country": "DE"}
    ok(bob.delete("/me/friends/ada"), 204)
    assert look()[0] == first


def test_only_a_restricted_players_friends_are_read_and_only_once(backend, ada, bob):
    for _ in range(3):
        backend.start_game("ada", "bob")
    restrict_bob(backend)

    def count_reads(player):
        with CaptureQueriesContext(connection) as queries:
            player.read("/games")
        return sum("games_friendship" in query["sql"] for query in queries)

    assert (count_reads(ada), count_reads(bob)) == (0, 1)


@pytest.mark.parametrize("change", [{"name": "Call 555"}, {"avatar": "call-555"}])
def test_only_the_app_changes_their_name_and_avatar(change, backend, sign_up):
    child = sign_up()
    ok(backend.patch(f"/players/{child.id}", json={"restricted": True}))

    assert refusal(child.patch("/me", json=change)) == (403, "forbidden")
    ok(child.patch("/me", json={"name": "Gus", "avatar": "none", "country": "de"}))
    ok(backend.patch(f"/players/{child.id}", json=change))
    assert change.items() <= child.read("/me").items()


@pytest.mark.parametrize("stranger_has_asked", [False, True])
def test_they_start_a_friendship_only_by_code(stranger_has_asked, backend, ada, bob):
    restrict_bob(backend)
    if stranger_has_asked:
        ok(ask(ada, player="bob"), 201)

    assert refusal(ask(bob, player="ada")) == (403, "forbidden")
    assert list_friends(bob) == {}
    assert ask(bob, code=ada.read("/me")["friend_code"]).is_success


@pytest.mark.parametrize("way", WAYS_TO_RESTRICT)
def test_what_waits_from_strangers_is_withdrawn(way, backend, ada, bob, cy):
    dan = backend.add_player("dan")
    ok(backend.put("/players/bob/friends/cy"), 204)
    ok(ask(ada, player="bob"), 201)
    ok(ask(bob, player="dan"), 201)
    table, friends_table = ada.start_game("ada", "bob"), cy.start_game("cy", "bob")

    WAYS_TO_RESTRICT[way](backend)

    assert list_friends(bob) == {"cy": "accepted"}
    assert list_friends(ada) == list_friends(dan) == {}
    assert [f"/games/{g['id']}" for g in bob.read_all("/games", invited="bob")] == [friends_table]
    assert ada.read(table)["seats"][1]["status"] == "open"


@pytest.mark.parametrize("way", WAYS_TO_RESTRICT)
def test_restricting_again_keeps_a_request_that_came_by_code(way, backend, ada, bob):
    restrict_bob(backend)
    ok(ask(ada, code=bob.read("/me")["friend_code"]), 201)

    WAYS_TO_RESTRICT[way](backend)

    assert list_friends(bob) == {"ada": "received"}


def test_linking_a_childs_account_withdraws_what_waits(
    backend, ada, nobody, sign_in, sign_up, issuer
):
    child = nobody.signed_in(sign_in(issuer.sign()))
    ok(backend.patch(f"/players/{child.id}", json={"restricted": True}))
    ok(child.delete("/me"), 204)
    guest = sign_up()
    ok(ask(ada, player=guest.id), 201)
    ada.start_game("ada", guest.id)

    ok(guest.post("/me/identities", json={"id_token": issuer.sign()}))

    assert list_friends(guest) == {}
    assert guest.read_all("/games", invited=guest.id) == []
