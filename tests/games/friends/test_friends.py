import pytest

from games.friends.friendships import CODES_AN_HOUR
from tests.support.client import ok, refusal
from tests.support.work import from_now, play_out, run_due_work


def list_friends(player):
    return {row["player"]["id"]: row["status"] for row in player.read_all("/me/friends")}


def ask(sender, **whom):
    return sender.post("/me/friends", json=whom)


def test_asking_by_a_code_as_it_is_typed_and_accepting(ada, bob):
    code = bob.read("/me")["friend_code"]

    statuses = [ask(ada, code=f" {code[:5]}-{code[5:]}".lower()).status_code for _ in range(2)]

    assert statuses == [201, 200]
    assert (list_friends(ada), list_friends(bob)) == ({"bob": "sent"}, {"ada": "received"})
    assert ok(ask(bob, player="ada"))["status"] == "accepted"
    assert list_friends(ada) == {"bob": "accepted"}
    told = [
        [(e["type"], e["data"]["player"]) for e in p.read("/events")["results"]] for p in (ada, bob)
    ]
    assert told == [[("friend.accepted", "bob")], [("friend.requested", "ada")]]


def test_a_replaced_code_and_another_apps_find_nobody(ada, bob, stranger):
    old, foreign = (p.read("/me")["friend_code"] for p in (bob, stranger.add_player("eve")))

    new = ok(bob.post("/me/friend_code"))["friend_code"]

    assert [ask(ada, code=code).status_code for code in (old, foreign, new)] == [404, 404, 201]


def test_codes_cannot_be_tried_for_long(ada, bob):
    statuses = {ask(ada, code=f"{number:010}").status_code for number in range(CODES_AN_HOUR)}

    assert statuses == {404}
    assert refusal(ask(ada, code=bob.read("/me")["friend_code"])) == (429, "rate_limited")


@pytest.mark.parametrize("request_", ["DELETE /me/friends/ada", "PUT /me/blocks/ada"])
def test_ending_and_blocking(request_, backend, ada, bob):
    ok(backend.put("/players/ada/friends/bob"), 204)
    assert list_friends(bob) == {"ada": "accepted"}

    ok(bob.request(*request_.split()), 204)

    assert list_friends(ada) == list_friends(bob) == {}
    assert ask(ada, player="bob").status_code == (403 if "blocks" in request_ else 201)


def test_a_player_who_is_declined_again_and_again_must_wait(ada, bob):
    for _ in range(3):
        ok(ask(ada, player="bob"), 201)
        ok(bob.delete("/me/friends/ada"), 204)

    assert refusal(ask(ada, player="bob")) == (429, "rate_limited")


def test_caps_and_oneself(backend, ada, bob, cy, settings):
    settings.KINGDOM_MAX_FRIENDS = 1
    ok(backend.put("/players/ada/friends/bob"), 204)
    ok(ask(cy, player="ada"), 201)

    assert refusal(ask(ada, player="cy")) == (409, "quota_reached")
    assert refusal(ask(ada, player="ada")) == (400, "invalid_request")


def test_invitations_from_friends_only(backend, ada, bob, cy):
    ok(bob.patch("/me", json={"friends_only": True}))
    ok(backend.put("/players/ada/friends/bob"), 204)

    ok(ada.create_game("ada", "bob"), 201)
    assert refusal(cy.create_game("cy", "bob")) == (403, "forbidden")


def test_leaderboards_among_friends(backend, ada, bob, cy):
    ok(backend.put("/players/ada/friends/bob"), 204)
    ok(ask(ada, player="cy"), 201)
    deal = {"bots": ["random"], "closes_at": from_now(days=1)}
    challenge = "/challenges/" + ok(backend.post("/challenges", json=deal), 201)["id"]
    for name, player in (("bob", bob), ("cy", cy)):
        ok(player.post(f"{backend.start_game('ada', name, rated=True, turn_seconds=60)}/resign"))
        play_out(player, "/games/" + ok(player.post(f"{challenge}/attempts"), 201)["id"])
    run_due_work()

    def list_ids(path, **params):
        return {row["player"]["id"] for row in ada.read(path, **params)["results"]}

    assert list_ids("/leaderboard") == {"ada", "bob", "cy"}
    assert list_ids("/leaderboard", friends=True) == {"ada", "bob"}
    assert list_ids(f"{challenge}/leaderboard") == {"bob", "cy"}
    assert list_ids(f"{challenge}/leaderboard", friends=True) == {"bob"}


def test_a_full_list_of_requests_does_not_give_a_restriction_away(backend, ada, bob, settings):
    settings.KINGDOM_MAX_INVITATIONS = 2
    ok(backend.patch("/players/bob", json={"restricted": True}))
    *strangers, neighbour = (backend.add_player(name) for name in "pqrs")

    for name in ("ada", "bob"):
        assert [ask(sender, player=name).status_code for sender in strangers] == [201, 201, 409]

    ok(ask(neighbour, code=bob.read("/me")["friend_code"]), 201)
    assert set(list_friends(bob)) == {"s"}


def test_a_restricted_players_export_does_not_name_a_stranger_who_asked(backend, ada, bob):
    ok(backend.patch("/players/bob", json={"restricted": True}))
    ok(ask(ada, player="bob"), 201)

    assert backend.read("/players/bob/export")["invitations"] == []
    assert len(backend.read("/players/ada/export")["invitations"]) == 1


@pytest.mark.parametrize("restricted", [False, True])
def test_strangers_requests_leave_room_for_those_with_the_code(restricted, backend, bob, settings):
    settings.KINGDOM_MAX_INVITATIONS = 2
    ok(backend.patch("/players/bob", json={"restricted": restricted}))
    players, code = [backend.add_player(name) for name in "pqrstu"], bob.read("/me")["friend_code"]

    assert [ask(one, player="bob").status_code for one in players[:3]] == [201, 201, 409]
    assert [ask(one, code=code).status_code for one in players[3:]] == [201, 201, 409]
