"""WebSockets that send too much. They share the server that the other tests use."""

from contextlib import suppress

from websockets.exceptions import ConnectionClosed

from api.graphql.transport.sockets import MAX_OPERATIONS
from tests.support.client import get_id
from tests.support.streams import open_socket

LOG = "subscription($id: ID!) { gameLog(gameId: $id) { version } }"


def test_a_message_over_the_body_limit_closes_the_connection(backend):
    with open_socket(backend) as socket:
        # In fragments, none of which is too large by itself.
        with suppress(ConnectionClosed):
            socket.connection.send([" " * 2**16] * 17)

        assert socket.wait_for_close()[0] == 1009


def test_a_flood_of_subscriptions_closes_the_connection(backend):
    game = get_id(backend.start_game(None, None))

    with open_socket(backend) as socket:
        with suppress(ConnectionClosed):
            for number in range(2 * MAX_OPERATIONS):
                socket.subscribe(LOG, str(number), id=game)

        assert socket.wait_for_close() == (1013, "quota_reached")
    assert backend.get("/me").is_success


def test_a_flood_of_messages_closes_the_connection_and_spares_the_app(backend, add_player):
    _, player = add_player()

    with open_socket(player) as socket:
        with suppress(ConnectionClosed):
            # The limit is 1,200 a minute, and a new minute could begin on the way.
            for _ in range(2500):
                socket.send("pong")

        assert socket.wait_for_close() == (1013, "rate_limited")
    assert backend.get("/me").is_success


def test_a_costly_query_is_refused_on_a_socket_too(backend):
    with open_socket(backend) as socket:
        for label, fields in enumerate(["type " * 400, "game { " * 12 + "id" + "}" * 12]):
            socket.subscribe(f"subscription {{ myGames {{ {fields} }} }}", str(label))

            assert socket.error_code() == "invalid_request"
