import asyncio
import socket as sockets

import psutil
import pytest
from gql import Client, GraphQLRequest
from gql.transport.httpx import HTTPXAsyncTransport
from gql.transport.websockets import WebsocketsTransport
from websockets.exceptions import ConnectionClosed

from tests.support.client import get_id, ok, wait_for
from tests.support.streams import open_socket

LOG = "subscription($id: ID!, $after: Int) { gameLog(gameId: $id, after: $after) { version type } }"
STATE = "subscription($id: ID!) { game(gameId: $id) { version seats { card } deck { seed } } }"
NEWS = "subscription { myGames { type game { id } } }"

SIGN_UP = 'mutation { signUp(app: "demo", name: "Gus") { token player { id } } }'
CREATE = "mutation($me: ID) { createGame(input: {seats: [{bot: EASY}, {player: $me}]}) { id } }"
FOLLOW = """subscription($id: ID!) { game(gameId: $id) {
    status version legal { type tile from to } result { seats { rank gold } } } }"""
PLAY = """mutation($id: ID!, $version: Int, $action: ActionInput!) {
    play(gameId: $id, version: $version, actions: [$action]) { version } }"""


def test_a_stock_client_plays_a_whole_game_driven_by_its_subscription(server):
    async def play():
        over_http = HTTPXAsyncTransport(f"{server.origin}/graphql", trust_env=False)
        async with Client(transport=over_http, fetch_schema_from_transport=True) as session:
            guest = (await session.execute(GraphQLRequest(SIGN_UP)))["signUp"]
        credentials = {"Authorization": f"Bearer {guest['token']}"}
        over_socket = WebsocketsTransport(
            f"ws://127.0.0.1:{server.port}/graphql", init_payload=credentials
        )
        async with Client(transport=over_socket, schema=session.client.schema) as session:

            def ask(query, **variables):
                return GraphQLRequest(query, variable_values=variables)

            game_id = (await session.execute(ask(CREATE, me=guest["player"]["id"])))["createGame"][
                "id"
            ]
            async for data in session.subscribe(ask(FOLLOW, id=game_id)):
                game = data["game"]
                if game["legal"]:
                    action = game["legal"][0] | {"to": next(iter(game["legal"][0]["to"]), None)}
                    await session.execute(
                        ask(PLAY, id=game_id, version=game["version"], action=action)
                    )
        return game

    game = asyncio.run(asyncio.wait_for(play(), 120))

    assert game["status"] == "FINISHED"
    assert game["version"] > 60
    assert min(seat["rank"] for seat in game["result"]["seats"]) == 1


def test_the_log_resumes_after_a_version_and_completes(backend, add_player):
    name, player = add_player()
    game = backend.start_game(name, "bot:easy")

    with open_socket(player) as socket:
        socket.subscribe(LOG, "a")
        assert socket.error_code() == "invalid_request"
        socket.subscribe(LOG, "b", id=get_id(game), after=2)
        assert socket.next() == {"version": 3, "type": "STARTED"}
        ok(backend.post(f"{game}/abort"))

        assert socket.next() == {"version": 4, "type": "ABORTED"}
        assert socket.receive() == {"id": "b", "type": "complete"}


def test_each_subscriber_sees_only_what_they_may(backend, add_player):
    (first, ada), (second, bob), (_, outsider) = add_player(), add_player(), add_player()
    game = backend.start_game(
        first, second, setup={"preset": "first_game", "cards": ["grass", "desert", "canyon"]}
    )

    def cards(socket):
        view = socket.next()
        assert view["deck"]["seed"] is None
        return [seat["card"] for seat in view["seats"]]

    with open_socket(backend) as app, open_socket(ada) as adas, open_socket(bob) as bobs:
        for socket in (app, adas, bobs):
            socket.subscribe(STATE, id=get_id(game))
        assert [cards(s) for s in (app, adas, bobs)] == [
            ["GRASS", None],
            ["GRASS", None],
            ["GRASS", "DESERT"],
        ]
        ok(ada.play(game, "E4", "F4", "E5", "end_turn"))
        assert [cards(s) for s in (app, adas, bobs)] == [
            [None, "DESERT"],
            ["CANYON", "DESERT"],
            [None, "DESERT"],
        ]
    with open_socket(outsider) as socket:
        socket.subscribe(STATE, id=get_id(game))
        assert socket.error_code() == "not_found"


def test_my_games_opens_with_what_waits_and_then_tells_the_news(backend, add_player):
    (first, ada), (second, bob) = add_player(), add_player()
    backend.start_game(second, first)
    mine, invitation = backend.start_game(first, second), bob.start_game(second, first)

    with open_socket(ada) as socket:
        socket.subscribe(NEWS)

        def hear():
            news = socket.next()
            return news["type"], f"/games/{news['game']['id']}"

        assert [hear(), hear()] == [("YOUR_TURN", mine), ("INVITED", invitation)]
        ok(ada.post(f"{invitation}/join"))
        assert hear() == ("STARTED", invitation)
        bob.finish_turn(invitation)
        assert hear() == ("YOUR_TURN", invitation)
        ok(backend.post(f"{mine}/abort"))
        assert hear() == ("ENDED", mine)


def test_a_connection_needs_a_credential_for_as_long_as_it_lasts(backend, add_player):
    name, _ = add_player()
    token = backend.with_token(name)

    with open_socket(token) as socket:
        ok(token.delete("/me/token"), 204)
        assert socket.wait_for_close() == (4403, "unauthenticated")
    with open_socket(token, acknowledged=False) as socket:
        assert socket.wait_for_close() == (4403, "unauthenticated")


def test_a_page_may_connect_only_from_a_listed_origin(backend):
    ok(backend.patch("/app", json={"origins": ["https://play.example"]}))

    with open_socket(backend, origin="https://play.example") as socket:
        socket.send("ping")
        assert socket.receive() == {"type": "pong"}
    with open_socket(backend, origin="https://other.example", acknowledged=False) as socket:
        assert socket.wait_for_close() == (4403, "forbidden")


def test_subscriptions_count_as_streams_and_free_their_slots(add_player):
    _, player = add_player()

    with open_socket(player) as socket:
        for number in "123":
            socket.subscribe(NEWS, number)
        assert socket.error_code() == "quota_reached"

    def can_connect_again():
        with (
            open_socket(player, acknowledged=False) as one,
            open_socket(player, acknowledged=False) as two,
        ):
            try:
                return [one.receive(), two.receive()] == [{"type": "connection_ack"}] * 2
            except ConnectionClosed:
                return False

    wait_for(can_connect_again)


@pytest.mark.parametrize(
    "message",
    [
        "{",
        "[]",
        '{"type": 1}',
        '{"type": "subscribe", "id": []}',
        '{"type": "subscribe", "id": "1"}',
        b"\0",
        "[" * 9999,
    ],
    ids=range(7),
)
def test_a_malformed_message_closes_the_connection_with_4400(backend, server, message):
    with open_socket(backend) as socket:
        socket.connection.send(message)

        assert socket.wait_for_close()[0] == 4400
    assert "Traceback" not in server.output


def test_messages_are_rate_limited_and_a_slow_reader_is_dropped(installation):
    installation.env |= {"KINGDOM_RATE_PER_PLAYER": "3", "KINGDOM_SLOW_READER_SECONDS": "1"}
    server = installation.listen()
    backend = installation.create_app(server)
    ada = backend.add_player("ada")

    with open_socket(ada) as socket:
        ada.read("/me")
        socket.subscribe("{ me { id } }")
        assert (socket.next(), socket.receive()["type"]) == ({"id": "ada"}, "complete")
        socket.subscribe("{ me { id } }")
        assert socket.error_code() == "rate_limited"
        socket.send("ping")
        assert socket.wait_for_close() == (1013, "rate_limited")

    narrow = sockets.socket()
    narrow.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 1024)
    narrow.connect(("127.0.0.1", server.port))
    bulky = "{ rules { " + "x" * 20_000 + ": goals { " + "y" * 10_000 + ": name } } }"
    with open_socket(backend, sock=narrow, max_queue=1) as socket:
        for number in range(90):
            socket.subscribe(bulky, str(number))

        def is_dropped():
            peers = [c.raddr.port for c in psutil.Process(server.pid).net_connections() if c.raddr]
            return narrow.getsockname()[1] not in peers

        wait_for(is_dropped)


def test_a_shutdown_closes_the_socket_and_completes_no_subscription(installation):
    server = installation.listen()
    backend = installation.create_app(server)
    query = "subscription($id: ID!) { game(gameId: $id) { version } }"

    with open_socket(backend) as socket:
        socket.subscribe(query, id=get_id(backend.start_game(None, None)))
        socket.next()
        server.stop()

        with pytest.raises(ConnectionClosed, match="1012"):
            socket.receive()


def test_a_stock_client_of_the_older_protocol_follows_a_game(backend, add_player):
    name, player = add_player()
    game = backend.start_game(name, "bot:easy")
    ok(player.post(f"{game}/resign"))
    transport = WebsocketsTransport(
        f"{backend.origin.replace('http', 'ws')}/graphql",
        init_payload=player.credentials,
        subprotocols=[WebsocketsTransport.APOLLO_SUBPROTOCOL],
    )

    async def follow():
        async with Client(transport=transport) as session:
            request = GraphQLRequest(LOG, variable_values={"id": get_id(game)})
            return [data["gameLog"]["version"] async for data in session.subscribe(request)]

    versions = asyncio.run(asyncio.wait_for(follow(), 60))

    assert versions == [entry["version"] for entry in player.read_all(f"{game}/log")]


def test_the_older_protocol_has_the_same_limits(backend, add_player):
    name, _ = add_player()

    with open_socket(backend.with_token(name), protocol="graphql-ws") as socket:
        for label in "abc":
            socket.send("start", id=label, payload={"query": NEWS})
        refused = next(m for m in iter(socket.receive, None) if m["type"] != "ka")
        ok(backend.delete(f"/players/{name}/tokens"), 204)

        assert "quota_reached" in str(refused["payload"])
        assert socket.wait_for_close() == (4403, "unauthenticated")


def test_a_subscription_can_ask_for_edges_that_read_the_database(backend, add_player):
    name, player = add_player()
    game = backend.start_game(name, "bot:easy")
    ok(backend.patch("/app", json={"chat": "phrases"}))
    query = """subscription($id: ID!) { game(gameId: $id) {
        log { totalCount } messages { totalCount } seats { player { stats { games } } } } }"""

    with open_socket(player) as socket:
        socket.subscribe(query, id=get_id(game))

        assert socket.next() == {
            "log": {"totalCount": 3},
            "messages": {"totalCount": 0},
            "seats": [{"player": {"stats": {"games": 0}}}, {"player": None}],
        }


def test_the_log_refuses_a_cursor_past_its_end(backend, add_player):
    name, player = add_player()

    with open_socket(player) as socket:
        socket.subscribe(LOG, id=get_id(backend.start_game(name, "bot:easy")), after=4)

        assert socket.error_code() == "history_changed"


def test_a_socket_speaks_the_language_of_its_handshake(backend):
    with open_socket(backend, additional_headers={"Accept-Language": "de-AT"}) as socket:
        socket.subscribe("{ rules { language } }")

        assert socket.next() == {"language": "de"}
