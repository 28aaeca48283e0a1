"""What callers who take turns can rely on."""

import asyncio
import gc
import threading
import weakref
from contextlib import suppress

import pytest

from api.http.turns import MAX_WAITING, Place, Pool
from games.common.errors import Problem

ADA, EVE = Place("ours", "ada"), Place("ours", "eve")
KEY = Place("ours", None, is_shared=True)


class Crowd:
    """A pool whose threads stand still until `finish`, so that all requests are there by then."""

    def __init__(self, **options):
        self.batches, self.tasks, self.gate = [], [], threading.Event()
        self.pool = Pool("test", self._run, **options)

    def _run(self, works):
        self.batches.append(works)
        self.gate.wait(60)
        return [work if isinstance(work, Exception) else "done" for work in works]

    async def add(self, *places, seconds=60):
        for place in places:
            self.tasks.append(asyncio.create_task(self.pool.submit(place, place, seconds)))
        await asyncio.sleep(0)

    async def finish(self):
        self.gate.set()
        outcomes = await asyncio.gather(*self.tasks, return_exceptions=True)
        return [getattr(outcome, "code", outcome) for outcome in outcomes]


def serve(*places, **options):
    """Gives each request's outcome, and the batches in which they ran."""

    async def scenario():
        crowd = Crowd(**options)
        await crowd.add(*places)
        return await crowd.finish(), crowd.batches

    return asyncio.run(scenario())


def test_a_caller_waits_for_at_most_one_request_of_each_greedy_one():
    greedy = [Place("ours", number) for number in range(5)]

    _, batches = serve(*greedy * 20, ADA)

    # One request was running already when Ada's came.
    assert batches.index([ADA]) <= len(greedy) + 1


def test_an_app_waits_for_one_request_of_another_however_many_callers_that_has():
    _, batches = serve(*(Place("theirs", number) for number in range(100)), ADA)

    assert batches.index([ADA]) <= 2


def test_only_a_callers_own_excess_is_refused():
    outcomes, _ = serve(*[EVE] * 100, ADA, *[KEY] * 100)

    assert outcomes[:100] == ["done"] * (1 + MAX_WAITING) + ["rate_limited"] * (99 - MAX_WAITING)
    assert set(outcomes[100:]) == {"done"}


def test_a_batch_takes_whoever_waits_but_no_player_twice():
    others = [Place("ours", number) for number in range(5)]

    _, batches = serve(ADA, EVE, EVE, *others, at_once=10)

    assert batches == [[ADA], [EVE, *others], [EVE]]


@pytest.mark.parametrize("greedy", [EVE, KEY])
def test_no_caller_takes_every_thread(greedy):
    async def scenario():
        crowd = Crowd(threads=3)
        await crowd.add(*[greedy] * 10, ADA)
        async with asyncio.timeout(30):
            while [ADA] not in crowd.batches:
                await asyncio.sleep(0.01)
        return await crowd.finish()

    assert set(asyncio.run(scenario())) == {"done"}


def test_a_request_that_has_waited_too_long_is_shed_and_never_runs():
    async def scenario():
        crowd = Crowd()
        await crowd.add(EVE, ADA, seconds=0)
        await asyncio.wait(crowd.tasks, return_when=asyncio.FIRST_COMPLETED)
        return await crowd.finish(), crowd.batches

    assert asyncio.run(scenario()) == (["done", "overloaded"], [[EVE]])


def test_an_error_reaches_its_own_caller_alone():
    async def scenario():
        crowd, error = Crowd(at_once=2), ValueError()
        await crowd.add(KEY, ADA)
        crowd.tasks.append(asyncio.create_task(crowd.pool.submit(EVE, error, 60)))
        await asyncio.sleep(0)
        return await crowd.finish() == ["done", "done", error]

    assert asyncio.run(scenario())


def test_a_shed_request_is_freed_without_the_garbage_collector():
    async def scenario():
        crowd, work = Crowd(), threading.Event()
        await crowd.add(EVE)
        is_held = weakref.finalize(work, bool)
        with suppress(Problem):
            await crowd.pool.submit(ADA, work, 0)
        del work
        await crowd.finish()
        return is_held.alive

    gc.disable()
    try:
        assert not asyncio.run(scenario())
    finally:
        gc.enable()
