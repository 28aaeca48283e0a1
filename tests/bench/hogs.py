"""Five players who send all that they can, in each of the costliest ways that we know."""

import asyncio
import json
import uuid
from collections import Counter
from contextlib import AsyncExitStack, suppress

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.bench.loads import FIELDS, take_scripts
from tests.support.light import LightClient, write_request

HOGS, CONNECTIONS = 5, 16
LOG = "log { edges { node { version at type seat by tile from to cardsRevealed } } }"


def repeat(field, times):
    return " ".join(f"a{number}: {field}" for number in range(times))


def ask(operation, body, game):
    query = f"{operation}($id: ID!) {{ {body} }} fragment F on Game {{ {FIELDS} }}"
    return "POST", "/graphql", {"query": query, "variables": {"id": game}}


# Each gives a request's method, path and body, from the id of a long game of its sender's.
REQUESTS = {
    "a game under 30 aliases": lambda game: ask(
        "query", repeat("game(id: $id) { ...F }", 30), game
    ),
    "its log under 25 aliases": lambda game: ask(
        "query", f"game(id: $id) {{ ...F {repeat(LOG, 25)} }}", game
    ),
    "a mutation with those logs": lambda game: ask(
        "mutation", f"markSeen(gameId: $id, version: 1) {{ ...F {repeat(LOG, 25)} }}", game
    ),
    "long queries that never repeat": lambda game: ask(
        "query", f"game(id: $id) {{ ...F {'turn { seat } ' * 90} x{uuid.uuid4().hex}: id }}", game
    ),
    "pictures": lambda game: ("GET", f"/games/{game}/board.svg", None),
    "bodies of a megabyte": lambda game: ("POST", f"/games/{game}/actions", {"actions": BALLAST}),
    "illegal moves": lambda game: (
        "POST",
        f"/games/{game}/actions",
        {"actions": [{"type": "undo"}] * 32},
    ),
}
BALLAST = ["x" * 100] * 9000
WAYS = (*REQUESTS, "31 subscriptions")


def prepare_hogs(client):
    """New players, whose budgets are whole. Each has a token and a nearly finished game."""
    hogs = []
    for script in take_scripts(HOGS):
        table = client.start_game(script)
        table.play(script.turns[:-2])
        hogs.append((client.add_player(table.names[0]), table.id))
    return hogs


async def send_all(port, hog, way, seconds):
    """Gives how often each status was the answer."""
    token, game = hog
    if way not in REQUESTS:
        return await subscribe_again_and_again(port, token, game, seconds)
    client, same = LightClient(port), write_request(token, *REQUESTS[way](game))
    # GraphQL would refuse a query that is over its limits with a 200, and at little cost.
    assert b"invalid_request" not in (await client.exchange(same, 60))[1] or "bodies" in way

    def write():
        return write_request(token, *REQUESTS[way](game)) if "never repeat" in way else same

    statuses = await client.repeat(write, CONNECTIONS, seconds)
    client.close()
    return Counter(statuses)


async def open_socket(open_ones, port, token):
    url, protocols = f"ws://127.0.0.1:{port}/graphql", ["graphql-transport-ws"]
    socket = await open_ones.enter_async_context(
        connect(url, subprotocols=protocols, proxy=None, ping_interval=None, max_size=None)
    )
    hello = {"type": "connection_init", "payload": {"Authorization": f"Bearer {token}"}}
    await socket.send(json.dumps(hello))
    await socket.recv()
    return socket


async def subscribe_again_and_again(port, token, game, seconds):
    """Each subscription is replaced as soon as it has sent its first item."""
    _, _, payload = ask("subscription", f"game(gameId: $id) {{ ...F {repeat(LOG, 25)} }}", game)
    kinds = Counter()
    async with AsyncExitStack() as open_ones:
        socket = await open_socket(open_ones, port, token)

        async def subscribe():
            message = {"type": "subscribe", "id": uuid.uuid4().hex, "payload": payload}
            await socket.send(json.dumps(message))

        with suppress(TimeoutError, ConnectionClosed):
            async with asyncio.timeout(seconds):
                for _ in range(31):
                    await subscribe()
                async for text in socket:
                    message = json.loads(text)
                    kinds[message["type"]] += 1
                    if message["type"] == "next":
                        await socket.send(json.dumps({"type": "complete", "id": message["id"]}))
                    await subscribe()
    return kinds
