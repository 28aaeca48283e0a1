"""The public's streams."""

import pytest

from tests.support.client import get_id, ok
from tests.support.streams import open_socket, read_entries

STATE = "subscription($id: ID!) { game(gameId: $id) { version seats { player { id } } } }"


@pytest.fixture(scope="module")
def backend(shared_installation, server):
    client = shared_installation.create_app(server, "Watched")
    client.add_player("ada"), client.add_player("bob"), client.add_player("cy")
    ok(client.patch("/players/bob", json={"incognito": True}))
    return client


@pytest.fixture
def public(backend):
    return backend.visiting(ok(backend.patch("/app", json={"public_api": True}))["id"])


@pytest.fixture
def game(backend):
    deal = {"preset": "first_game", "cards": ["grass", "desert"]}
    return backend.start_game("ada", "bob", visibility="public", setup=deal)


def test_turning_it_off_ends_the_publics_streams_and_no_others(backend, public, game):
    ada = backend.acting_as("ada")
    with (
        public.stream("GET", f"{game}/stream") as stream,
        open_socket(public) as idle,
        open_socket(ada) as own,
    ):
        entries = read_entries(stream)
        own.subscribe(STATE, id=get_id(game))
        version = own.next()["version"]
        assert [next(entries)["version"] for _ in range(version)][-1] == version

        ok(backend.patch("/app", json={"public_api": False}))

        assert idle.wait_for_close() == (4403, "forbidden")
        assert list(entries) == []
        ok(ada.play(game, "K8"))
        assert own.next()["version"] == version + 1


def test_the_public_is_not_handed_a_signed_in_spectators_view(backend, public, game):
    with open_socket(backend.with_token("cy", scope="read")) as cys, open_socket(public) as theirs:

        def hear():
            return [socket.next()["seats"][1]["player"]["id"] for socket in (cys, theirs)]

        for socket in (cys, theirs):
            socket.subscribe(STATE, id=get_id(game))
        assert hear() == ["bob", None]
        ok(backend.acting_as("ada").play(game, "K8"))
        assert hear() == ["bob", None]


def test_the_public_cannot_move_or_follow_events_over_a_socket(public, game):
    move = 'mutation($id: ID!) { play(gameId: $id, actions: [{type: BUILD, to: "K8"}]) { id } }'
    for operation in (move, "subscription { events { cursor } }"):
        with open_socket(public) as socket:
            socket.subscribe(operation, id=get_id(game))
            assert socket.error_code() == "unauthenticated"
