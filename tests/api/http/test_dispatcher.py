"""Who gets a thread next. No test here depends on how long anything takes."""

import asyncio
import gc
import json
import threading
import weakref
from contextlib import suppress
from functools import partial

import pytest

from api.bridge import classify
from api.http.dispatcher import MIN_QUEUE, Dispatcher, Job, Priority
from games.common.errors import Problem

MOVE, SMALL, BULK = Priority
GAME = "0123abcd-0000-4000-8000-0123456789ab"


class Crowd:
    """Jobs that each hold their thread until `finish`."""

    def __init__(self, threads):
        self.dispatcher, self.gate = Dispatcher(threads), threading.Event()
        self.tasks, self.started = [], []

    async def add(self, name, job, count=1, **options):
        def work():
            self.started.append(name)
            self.gate.wait(60)

        self.tasks += [
            asyncio.create_task(self.dispatcher.run(job, work, **options)) for _ in range(count)
        ]
        await asyncio.sleep(0)

    async def count_running(self):
        while len(self.started) < self.dispatcher._running["all"]:
            await asyncio.sleep(0.001)
        return {name: self.started.count(name) for name in self.started}

    async def finish(self):
        self.gate.set()
        outcomes = await asyncio.gather(*self.tasks, return_exceptions=True)
        assert not self.dispatcher._running
        return outcomes


@pytest.fixture
def run(settings):
    settings.KINGDOM_QUEUE_SECONDS = 600
    return lambda scenario, threads: asyncio.run(scenario(Crowd(threads)))


def test_no_app_takes_every_thread_and_one_is_kept_for_moves(run):
    async def scenario(crowd):
        await crowd.add("lists", Job(BULK, "a"), 9)
        await crowd.add("own moves", Job(MOVE, "a"), 9)
        await crowd.add("other's reads", Job(SMALL, "b"), 9)
        assert await crowd.count_running() == {"lists": 2, "own moves": 1, "other's reads": 1}
        await crowd.finish()

    async def reads_alone(crowd):
        for app in "abcd":
            await crowd.add("reads", Job(SMALL, app), 9)
        await crowd.add("move", Job(MOVE, "e"))
        assert await crowd.count_running() == {"reads": 3, "move": 1}
        await crowd.finish()

    run(scenario, 4)
    run(reads_alone, 4)


def test_apps_take_turns_and_moves_go_first_without_starving_the_rest(run):
    async def scenario(crowd):
        await crowd.add("-", Job(MOVE, "z"))
        await crowd.add("L", Job(BULK, "a"))
        await crowd.add("s", Job(SMALL, "a"))
        await crowd.add("a", Job(MOVE, "a"), 6)
        await crowd.add("b", Job(MOVE, "b"), 2)
        await crowd.finish()
        return "".join(crowd.started)

    assert run(scenario, 1) == "-abasbaaLaa"


@pytest.mark.parametrize(
    ("moves_waited", "reads_waited", "order"),
    [(0, 100, "-mmmss"), (0, 200, "-ssmmm"), (200, 200, "-ssmmm"), (400, 200, "-mmmss")],
)
def test_reads_that_have_waited_go_ahead_of_moves_that_can_wait(
    run, moves_waited, reads_waited, order
):
    async def scenario(crowd):
        await crowd.add("-", Job(MOVE, "z"))
        await crowd.add("m", Job(MOVE, "a", handicap=-moves_waited), 3)
        await crowd.add("s", Job(SMALL, "a", handicap=-reads_waited), 2)
        await crowd.finish()
        return "".join(crowd.started)

    assert run(scenario, 1) == order


def test_an_apps_reads_leave_a_thread_for_its_own_moves(run):
    async def scenario(crowd):
        await crowd.add("reads", Job(SMALL, "a"), 9)
        await crowd.add("move", Job(MOVE, "a"))
        assert await crowd.count_running() == {"reads": 2, "move": 1}
        await crowd.finish()

    run(scenario, 4)


def test_a_callers_first_request_passes_anothers_backlog_and_is_not_shed_for_it(run):
    async def scenario(crowd):
        crowd.dispatcher._mean_seconds[MOVE] = 600
        for earlier in range(2 * MIN_QUEUE):
            await crowd.add("x", Job(MOVE, "a", handicap=600 * earlier))
        await crowd.add("H", Job(MOVE, "a"))
        await crowd.finish()
        return "".join(crowd.started)

    assert run(scenario, 1) == "xH" + "x" * MIN_QUEUE


def test_one_game_takes_one_thread(run):
    async def scenario(crowd):
        await crowd.add("stuck", Job(MOVE, "a", GAME), 9)
        await crowd.add("other", Job(MOVE, "a", b"another"))
        assert await crowd.count_running() == {"stuck": 1, "other": 1}
        await crowd.finish()

    run(scenario, 4)


def test_a_full_queue_refuses_at_once_and_spares_other_apps(run):
    async def scenario(crowd):
        crowd.dispatcher._mean_seconds[MOVE] = 600
        await crowd.add("a", Job(MOVE, "a"), 1 + MIN_QUEUE + 5)
        await crowd.add("b", Job(MOVE, "b"))
        refused = [task.exception().code for task in crowd.tasks if task.done()]
        await crowd.finish()
        return refused, crowd.started.count("b")

    assert run(scenario, 1) == (["overloaded"] * 5, 1)


@pytest.mark.parametrize(("is_move", "refused"), [(True, 0), (False, 5)])
def test_a_move_joins_a_longer_queue_than_other_requests(run, settings, is_move, refused):
    async def scenario(crowd):
        crowd.dispatcher._mean_seconds[MOVE] = 0.6 * settings.KINGDOM_QUEUE_SECONDS / MIN_QUEUE
        await crowd.add("a", Job(MOVE, "a", is_move=is_move), 1 + MIN_QUEUE + 5)
        count = sum(task.done() for task in crowd.tasks)
        await crowd.finish()
        return count

    assert run(scenario, 1) == refused


def test_a_burst_gets_a_long_queue_and_lasting_overload_a_short_one(run, settings, monkeypatch):
    async def scenario(crowd):
        async def count_queued(priority, app, count):
            await crowd.add(app, Job(priority, app, is_move=True), count)
            return sum(not task.done() for task in crowd.tasks[-count:])

        crowd.dispatcher._mean_seconds[:] = [settings.KINGDOM_QUEUE_SECONDS / 100] * 3
        await crowd.add("-", Job(MOVE, "z"))
        burst = await count_queued(MOVE, "a", 110)
        later = await count_queued(MOVE, "b", 60)
        other_kind = await count_queued(SMALL, "a", 60)
        await crowd.finish()
        return burst, later, other_kind

    assert run(scenario, 1) == (101, 51, 60)
    monkeypatch.setattr("api.http.dispatcher.OVERLOAD_SECONDS", 0)
    assert run(scenario, 1) == (101, 60, 60)


def test_a_request_that_has_waited_too_long_is_refused(run, settings):
    async def scenario(crowd):
        settings.KINGDOM_QUEUE_SECONDS = 0.01
        await crowd.add("a", Job(MOVE, "a"), 2)
        with pytest.raises(Problem, match="more requests than it can answer"):
            await crowd.tasks[1]
        await crowd.finish()

    run(scenario, 1)


def test_work_whose_client_has_left_is_never_started(run):
    async def scenario(crowd):
        await crowd.add("first", Job(MOVE, "a"))
        await crowd.add("left", Job(MOVE, "a"), is_abandoned=lambda: True)
        await crowd.add("cancelled", Job(MOVE, "a"))
        await crowd.add("last", Job(MOVE, "a"))
        crowd.tasks[2].cancel()
        await crowd.finish()
        return crowd.started

    assert run(scenario, 1) == ["first", "last"]


PLAY = "play(gameId: $game, actions: []) { id }"
SIGN_IN = Job(SMALL, calls_out=True)


def ask(query, **more):
    return {"query": query, "variables": {"game": GAME, "proof": {"idToken": "t"}}, **more}


@pytest.mark.parametrize(
    ("line", "body", "job"),
    [
        (f"POST /api/v1/games/{GAME}/actions", {}, Job(MOVE, game=GAME, is_move=True)),
        (f"POST /api/v1/games/{GAME}/actions", {"actions": "x" * 70_000}, Job(BULK)),
        (f"POST /api/v1/games/{GAME}/seen", {}, Job(MOVE, game=GAME)),
        ("POST /api/v1/games", {}, Job(SMALL)),
        (f"GET /api/v1/games/{GAME}", {}, Job(SMALL)),
        ("GET /api/v1/games/", {}, Job(BULK)),
        (f"HEAD /api/v1/games/{GAME}/board.svg", {}, Job(BULK)),
        ("POST /api/v1/records", {}, Job(BULK)),
        ("GET /api/v1/nowhere", {}, Job(SMALL)),
        ("POST /api/v1/sessions", {"id_token": "t", "name": "kd_refresh_"}, SIGN_IN),
        ("POST /api/v1/sessions", {"refresh_token": "r"}, Job(SMALL)),
        ("POST /api/v1/sessions", {"id_token": "t" * 70_000}, Job(BULK)),
        ("GET /api/v1/me/identities", {}, Job(BULK)),
        ("POST /graphql", ask("{ me { id } }"), Job(BULK)),
        ("POST /graphql", ask("# mutation\n{ game(id: $game) { id } }"), Job(BULK)),
        ("POST /graphql", ask(f"mutation {{ {PLAY} }}"), Job(MOVE, game=GAME, is_move=True)),
        ("POST /graphql", ask(f"mutation {{ a: {PLAY} b: {PLAY} }}"), Job(MOVE, game=GAME)),
        (
            "POST /graphql",
            ask(f"mutation A {{ {PLAY} }} query B {{ me }}", operationName="B"),
            Job(BULK),
        ),
        ("POST /graphql", ask(f"mutation {{ {PLAY} linkIdentity(input: $proof) }}"), SIGN_IN),
        ("POST /graphql", ask("mutation { ...Hidden }"), Job(BULK, calls_out=True)),
        ("POST /graphql", ask("mutation {"), Job(BULK)),
        ("POST /graphql", [], Job(BULK)),
    ],
)
def test_a_request_is_classed_by_its_route_and_its_operation(line, body, job):
    method, path = line.split()
    assert classify({"method": method, "path": path}, json.dumps(body).encode()) == job


def test_a_shed_request_is_freed_without_the_garbage_collector(run, settings):
    async def scenario(crowd):
        await crowd.add("-", Job(SMALL, "a"))
        settings.KINGDOM_QUEUE_SECONDS = 0
        work = partial(bool)
        is_held = weakref.finalize(work, bool)
        with suppress(Problem):
            await crowd.dispatcher.run(Job(SMALL, "a"), work)
        del work
        await crowd.finish()
        return is_held.alive

    gc.disable()
    try:
        assert not run(scenario, 1)
    finally:
        gc.enable()
