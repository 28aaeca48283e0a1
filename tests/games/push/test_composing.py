"""A notification is sent only while it is true and is news, and says what its reader may see."""

import pytest

from tests.support.client import ok
from tests.support.work import from_now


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
