"""A notification is sent only while it is true and is news, and says what its reader may see."""

import pytest

from tests.support.client import ok, pick_action
from tests.support.work import from_now, run_contests, run_due_work


@pytest.mark.parametrize("are_friends", [False, True])
def test_a_child_is_told_only_a_friends_name(are_friends, backend, ada, bob, heard, push_service):
    ok(backend.patch("/app", json={"chat": "phrases"}))
    ok(backend.put("/players/bob", json={"name": "Bob", "birth_date": from_now(days=-3000)[:10]}))
    if are_friends:
        ok(backend.put("/players/bob/friends/ada"), 204)
    game = backend.start_game("ada", "bob")
    ok(ada.post(f"{game}/messages", json={"phrase": "hello"}), 201)

    assert heard() == ["message.sent"]

    name = bob.read(game)["seats"][0]["player"]["name"]
    assert push_service.pushes[0].payload["body"] == f"{name} has sent you a message."
    assert (name == "Ada") == are_friends


@pytest.mark.parametrize("end", ["withdrawn", "accepted", "declined"])
def test_a_friend_request_is_told_only_while_it_waits(end, ada, bob, heard):
    ok(ada.post("/me/friends", json={"player": "bob"}), 201)

    {
        "withdrawn": lambda: ok(ada.delete("/me/friends/bob"), 204),
        "accepted": lambda: ok(bob.post("/me/friends", json={"player": "ada"})),
        "declined": lambda: ok(bob.delete("/me/friends/ada"), 204),
    }[end]()

    assert heard() == []


def test_a_request_that_was_withdrawn_and_made_again_is_told_once(ada, heard):
    ok(ada.post("/me/friends", json={"player": "bob"}), 201)
    ok(ada.delete("/me/friends/bob"), 204)
    ok(ada.post("/me/friends", json={"player": "bob"}), 201)

    assert heard() == ["friend.requested"]


@pytest.mark.parametrize(
    ("who", "step"), [("ada", "abort"), ("ada", "leave"), ("bob", "join"), ("bob", "leave")]
)
def test_an_invitation_is_told_only_while_it_waits(who, step, backend, ada, heard):
    game = ada.start_game("ada", "bob")

    ok(backend.acting_as(who).post(f"{game}/{step}"))

    assert heard() == []


def test_a_turn_that_the_player_has_begun_is_not_told(backend, ada, bob, heard):
    game = backend.start_game("bob", "ada")

    ok(bob.play(game, pick_action(bob.read(game))))

    assert heard() == []


@pytest.mark.parametrize(("last", "told"), [("bob", []), ("ada", ["message.sent"])])
def test_a_message_is_not_told_once_it_has_been_answered(last, told, backend, ada, heard):
    ok(backend.patch("/app", json={"chat": "text"}))
    game = backend.start_game("ada", "bob")

    for name in ("ada", "bob", last):
        ok(backend.acting_as(name).post(f"{game}/messages", json={"text": "Hi"}), 201)

    assert heard() == told


@pytest.mark.parametrize(("who", "step"), [("app", "cancel"), ("bob", "leave")])
def test_a_round_is_told_only_to_those_who_still_play_it(who, step, backend, ada, bob, heard):
    cup = {"name": "Cup", "seats": 2, "rounds": 2, "turn_seconds": 60}
    cup = "/tournaments/" + ok(backend.post("/tournaments", json=cup), 201)["id"]
    for caller, first_step in ((ada, "join"), (bob, "join"), (backend, "start")):
        ok(caller.post(f"{cup}/{first_step}"))
    run_contests()

    ok((bob if who == "bob" else backend).post(f"{cup}/{step}"))

    assert "tournament.round_started" not in heard()


@pytest.mark.parametrize(("who", "told"), [("bob", []), ("ada", ["game.finished"])])
def test_a_resignation_is_told_only_to_the_others(who, told, backend, ada, heard):
    game = backend.start_game("ada", "bob")

    ok(backend.acting_as(who).post(f"{game}/resign"))
    run_due_work()

    assert heard() == told


@pytest.mark.parametrize(
    ("creator", "aborter", "told"),
    [("bob", "bob", []), ("bob", "app", ["game.aborted"]), ("ada", "ada", ["game.aborted"])],
)
def test_calling_a_game_off_is_told_only_to_the_others(
    creator, aborter, told, backend, ada, bob, heard
):
    callers = {"ada": ada, "bob": bob, "app": backend}
    game = callers[creator].start_game("ada", "bob", None)
    ok((ada if creator == "bob" else bob).post(f"{game}/join"))

    ok(callers[aborter].post(f"{game}/abort"))

    assert heard() == told


def test_whoever_starts_a_game_against_bots_is_told_from_their_second_turn_on(bob, heard):
    game = bob.start_game("bob", "bot:random")
    assert heard() == []

    bob.finish_turn(game)
    run_due_work()

    assert heard() == ["turn.started"]
