"""More requests than a web process can answer, and a move beside another app's costly reads."""

import asyncio
import time
from collections import Counter
from itertools import cycle
from statistics import median

from games.runtime.open_files import raise_open_file_limit
from tests.bench.loads import FIELDS, Script, at_once, run_servers, run_stack, take_scripts
from tests.bench.measuring import Row
from tests.support.light import BUILD_AND_UNDO, FIRST_GAME, LightClient, write_request

ROUNDS = 5
SECONDS = 8
# A client waits for as long as the server may take, and then leaves.
TIMEOUT = 15
CALLERS = 16
# These keep every batch of moves full, so more of them would get no more done.
ENOUGH_CALLERS = 64


def measure():
    raise_open_file_limit()
    with run_servers() as servers, run_stack(*servers) as stack:
        client = stack.connect()
        tables = cycle([client.start_game(Script(FIRST_GAME, [], [])) for _ in range(200)])

        def write_move():
            table = next(tables)
            path = f"/games/{table.id}/actions"
            return write_request(stack.key, "POST", path, BUILD_AND_UNDO, table.names[0])

        reads = prepare_reads(stack)
        yield from asyncio.run(compare_beside_reads(stack, write_move, reads))
        for callers in (CALLERS, ENOUGH_CALLERS):
            yield asyncio.run(overload(stack, write_move, callers))


async def overload(stack, write_move, callers):
    """Each round has its own capacity, since the machine's speed drifts."""
    client, rounds, statuses = LightClient(stack.web.port), [], Counter()
    with stack.open_database() as database:

        def count_moves():
            return database.execute("SELECT sum(version) / 2.0 FROM games_game").fetchone()[0]

        async def find_rate(seconds):
            """The moves that are stored in a second, once the load has built up."""
            await asyncio.sleep(1)
            before, began = count_moves(), time.perf_counter()
            await asyncio.sleep(seconds - 1)
            return float(count_moves() - before) / (time.perf_counter() - began)

        for _ in range(ROUNDS):
            sending = client.repeat(write_move, callers, 4)
            capacity, _ = await asyncio.gather(find_rate(4), sending)
            sending = client.flood(write_move, 3 * capacity, SECONDS, TIMEOUT)
            rate, answers = await asyncio.gather(find_rate(SECONDS), sending)
            rounds.append((rate, capacity))
            statuses.update(answers)
            while await find_rate(1.5):
                pass
    client.close()
    ratios = sorted(rate / capacity for rate, capacity in rounds)
    rate, capacity = map(median, zip(*rounds, strict=True))
    spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    figures = f"{rate:.0f}/s against {capacity:.0f}/s; {spread}; {dict(statuses)}"
    name = f"Moves played a second at three times the capacity for {callers} callers, over that"
    return Row(name, figures, median(ratios), least=0.9)


def prepare_reads(stack):
    """Another app with 100 nearly finished games, and its costliest reads."""
    key = stack.installation.run("create_app", "Neighbour").stdout.strip()

    def play(scripts):
        for script in scripts:
            table = stack.connect(key=key).start_game(script)
            table.play(script.turns[:-2])
        return table.id

    game, *_ = at_once(play, [take_scripts(25) for _ in range(4)])
    page = {"query": f"{{ games(first: 100) {{ edges {{ node {{ {FIELDS} }} }} }} }}"}
    return {
        "lists": write_request(key, "GET", "/games?limit=100"),
        "pictures": write_request(key, "GET", f"/games/{game}/board.svg"),
        "GraphQL pages": write_request(key, "POST", "/graphql", page),
    }


async def compare_beside_reads(stack, write_move, reads):
    client, neighbour = LightClient(stack.web.port), LightClient(stack.web.port)

    async def time_moves(seconds):
        times, stop_at = [], time.perf_counter() + seconds
        while (began := time.perf_counter()) < stop_at:
            assert await client.send(write_move(), 60) == 200
            times.append(1000 * (time.perf_counter() - began))
            await asyncio.sleep(0.02)
        return median(times)

    rows = []
    await client.repeat(write_move, 4, 2)
    for name, request in reads.items():
        at_rest = await time_moves(3)
        reading = asyncio.create_task(neighbour.repeat(lambda r=request: r, CALLERS, 6))
        await asyncio.sleep(1)
        beside = await time_moves(5)
        statuses = Counter(await reading)
        assert statuses[200], statuses
        figures = f"{beside:.1f} ms against {at_rest:.1f} ms; their statuses {dict(statuses)}"
        title = f"A move beside {CALLERS} callers of another app's {name}, over one at rest"
        rows.append(Row(title, figures, beside / at_rest, most=10))
    client.close()
    neighbour.close()
    return rows
