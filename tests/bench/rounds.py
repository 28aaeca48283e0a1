"""The start of a large round, its standings, and the CPU of making tables."""

import asyncio
import time
import uuid
from statistics import median

from tests.bench.loads import Script, at_once, run_servers, run_stack
from tests.bench.measuring import Row, read_cpu
from tests.bench.ranks import time_reads
from tests.bench.requests import play_games
from tests.support.client import wait_for
from tests.support.light import BUILD_AND_UNDO, FIRST_GAME, LightClient, write_request

CUP = {"name": "Cup", "seats": 2, "rounds": 3, "turn_seconds": 3600}
ENTER = """
    INSERT INTO games_entrant (tournament_id, player_id, created_at)
    SELECT (SELECT max(id) FROM games_tournament), id, now() FROM games_player
    WHERE external_id LIKE 'entrant-%%' ORDER BY id LIMIT %s;"""
QUEUE = """
    WITH players AS (
        INSERT INTO games_player (app_id, external_id, name, is_guest, created_at)
        SELECT (SELECT max(id) FROM games_app), 'waiting-' || n, 'P', false, now()
        FROM generate_series(1, 5000) AS n RETURNING id, app_id)
    INSERT INTO games_ticket (public_id, app_id, player_id, created_at, expires_at, seats,
        turn_seconds, bot, from_own_token, skill, status)
    SELECT gen_random_uuid(), app_id, id, now(), now() + '1 day', 2, 3600, 'easy', false, 25,
        'waiting' FROM players"""


def measure():
    with run_servers() as servers, run_stack(*servers) as stack, stack.open_database() as database:
        client = stack.connect()

        def add_players(numbers):
            own = stack.connect()
            return [own.add_player(f"entrant-{number}") for number in numbers]

        tokens = add_players(range(100))
        for some in at_once(add_players, [range(100 + n, 1000, 2) for n in range(2)]):
            tokens += some

        def create_cup(players):
            path = f"/tournaments/{client.read('POST', '/tournaments', CUP)['id']}"
            database.execute(ENTER, [players])
            database.execute("UPDATE games_ranking SET due_at = now()")
            return path

        few, _, _ = asyncio.run(start_round(stack, create_cup(100), tokens[:100]))
        many, at_rest, worst = asyncio.run(start_round(stack, cup := create_cup(1000), tokens))
        name = "A move's way to a watcher while a round of 1,000 starts, at worst, over one at rest"
        yield Row(name, f"{worst:.0f} ms against {at_rest:.1f} ms", worst / at_rest, most=100)
        name = "Time until the last of 1,000 players hears of their game, over that for 100"
        yield Row(name, f"{many:.2f} s against {few:.2f} s", many / few, most=12)

        rounds = [
            [time_reads(client, path) for path in (f"{cup}/standings", cup)] for _ in range(9)
        ]
        page, plain = map(median, zip(*rounds, strict=True))
        name = "A page of the standings of 1,000 players, over reading the tournament"
        yield Row(name, f"{page:.1f} ms against {plain:.1f} ms", page / plain, most=3)
        yield from compare_tables(stack, database, create_cup(1000))


async def start_round(stack, cup, tokens):
    """Gives the seconds until all have heard, and the ms of a move's way: at rest and at worst."""
    client = LightClient(stack.web.port)

    async def follow(secret, path):
        reader, writer = await asyncio.open_connection("127.0.0.1", stack.web.port)
        writer.write(write_request(secret, "GET", path))
        await reader.readuntil(b": open")
        return reader, writer

    streams = [await follow(token, "/events/stream?after=now") for token in tokens]
    table = stack.connect().start_game(Script(FIRST_GAME, [], []))
    streams.append(watcher := await follow(stack.key, f"/games/{table.id}/stream?after=3"))

    async def time_move():
        await asyncio.sleep(0.05)
        began, path = time.perf_counter(), f"/games/{table.id}/actions"
        move = write_request(stack.key, "POST", path, BUILD_AND_UNDO, table.names[0])
        assert await client.send(move, 60) == 200
        await watcher[0].readuntil(b'"undo"')
        return 1000 * (time.perf_counter() - began)

    # This also waits for the poll that reads every new stream once more.
    at_rest, began = median([await time_move() for _ in range(120)]), time.perf_counter()

    async def wait_for_all():
        for reader, _ in streams[:-1]:
            await reader.readuntil(b'"game.started"')
        return time.perf_counter() - began

    assert await client.send(write_request(stack.key, "POST", f"{cup}/start"), 60) == 200
    all_heard, beside = asyncio.create_task(wait_for_all()), []
    while not all_heard.done():
        beside.append(await time_move())
    for _, writer in streams:
        writer.close()
    client.close()
    return all_heard.result(), at_rest, max(beside)


def compare_tables(stack, database, cup):
    """CPU is that of all roles, PostgreSQL and Redis, as it is for a move."""
    client = stack.connect()

    def count_games():
        time.sleep(0.3)
        return database.execute("SELECT count(*) FROM games_game").fetchone()[0]

    def count_cpu(tables, begin):
        games, began = count_games() + tables, read_cpu(*stack.processes)
        result = begin()
        wait_for(lambda: count_games() >= games, 300)
        return 1000 * (read_cpu(*stack.processes) - began) / tables, result

    def queue_behind_a_large_pool():
        database.execute(QUEUE)
        time.sleep(2)
        names, began = [uuid.uuid4().hex for _ in range(2)], time.perf_counter()
        for name in names:
            client.add_player(name)
            ticket = client.read("POST", "/tickets", {"pool": "small"}, name)["id"]
        wait_for(lambda: client.read("GET", f"/tickets/{ticket}")["game"], 300)
        return time.perf_counter() - began

    move, *_ = play_games(stack, "actions", {}, games=8)
    paired, _ = count_cpu(500, lambda: client.call("POST", f"{cup}/start"))
    matched, seconds = count_cpu(2501, queue_behind_a_large_pool)
    for kind, cpu in (("tournament", paired), ("matched", matched)):
        name = f"CPU of making a {kind} table, over that of a move"
        yield Row(name, f"{cpu:.1f} ms against {move:.1f} ms", cpu / move, most=2)
    yield Row("Seconds to match a small pool beside one of 5,000 tickets", "", seconds)
