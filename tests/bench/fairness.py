"""An honest move beside five players of the same app who send all that they can."""

import asyncio
import time
from collections import Counter
from itertools import cycle
from statistics import median

from tests.bench import hogs
from tests.bench.loads import Script, run_servers, run_stack
from tests.bench.measuring import Row
from tests.support.light import BUILD_AND_UNDO, FIRST_GAME, LightClient, write_request

SECONDS = 6


def measure():
    """Every limit has its default. The honest moves go round 30 games, to stay within them."""
    with run_servers() as servers, run_stack(*servers, limits={}) as stack:
        client = stack.connect()
        tables = [client.start_game(Script(FIRST_GAME, [], [])) for _ in range(30)]
        movers = cycle([(client.add_player(table.names[0]), table.id) for table in tables])
        for way in hogs.WAYS:
            yield from asyncio.run(compare(stack.web.port, movers, hogs.prepare_hogs(client), way))


async def compare(port, movers, greedy, way):
    client, statuses = LightClient(port), Counter()

    async def time_moves(seconds):
        times, stop_at = [], time.perf_counter() + seconds
        while (began := time.perf_counter()) < stop_at:
            token, game = next(movers)
            request = write_request(token, "POST", f"/games/{game}/actions", BUILD_AND_UNDO)
            statuses[await client.send(request, 60)] += 1
            times.append(1000 * (time.perf_counter() - began))
            await asyncio.sleep(0.02)
        return times

    at_rest = median(await time_moves(2))
    sending = asyncio.gather(*(hogs.send_all(port, hog, way, SECONDS) for hog in greedy))
    beside = await time_moves(SECONDS)
    theirs = sum(await sending, Counter())
    client.close()
    figures = f"{median(beside):.1f} ms against {at_rest:.1f}, at worst {max(beside):.0f}"
    refused = statuses.total() - statuses[200]
    name = f"An honest move beside {way}, over one at rest"
    return [
        Row(name, f"{figures}; theirs: {dict(theirs)}", median(beside) / at_rest, most=10),
        Row("Its refusals", f"of {statuses.total()}", refused, most=0),
    ]
