"""A launch on one web process, with no setting changed."""

import asyncio
import json
import os
import resource
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, suppress
from random import Random
from statistics import median, quantiles

import psutil
from websockets.exceptions import ConnectionClosed

from engine.board import LETTERS
from tests.bench import hogs, plain
from tests.bench.loads import run_servers, run_stack
from tests.bench.measuring import Row, read_cpu
from tests.support.light import LightClient, write_request

GUESTS, ENTRANTS = int(os.environ.get("KINGDOM_LAUNCH_GUESTS", 4000)), 200
ARRIVAL_SECONDS = GUESTS / 15
PLAY_SECONDS = int(os.environ.get("KINGDOM_LAUNCH_SECONDS", 300))
# How long a player thinks about a turn, and the clock that they have for it.
THINKING_SECONDS, TURN_SECONDS = (20, 40), 60
NEWS = """subscription {
  myGames { type game { id board mySeat turn { terrain } seats { settlements } } } }"""
SUBSCRIBE = json.dumps({"type": "subscribe", "id": "1", "payload": {"query": NEWS}})
ROLES = ("web", "worker", "scheduler", "PostgreSQL", "Redis")


class Launch:
    def __init__(self, stack, app, cup):
        self.stack, self.app, self.cup = stack, app, cup
        self.client, self.chance = LightClient(stack.web.port), Random(1)
        self.waits, self.refusals, self.playing = defaultdict(list), Counter(), set()
        # When the move that ended each game's last turn was sent.
        self.moved_at = {}

    async def call(self, kind, token, *request, client=None):
        """A refused request is counted. One that was shed is sent again a second later."""
        began, written = time.perf_counter(), write_request(token, "POST", *request)
        while (answer := await (client or self.client).exchange(written, 30))[0] not in (200, 201):
            self.refusals[kind, answer[0]] += 1
            if answer[0] not in (None, 429, 503):
                return None
            await asyncio.sleep(1)
        self.waits[kind].append(1000 * (time.perf_counter() - began))
        return json.loads(answer[1])

    async def be_guest(self, number):
        await asyncio.sleep(number * ARRIVAL_SECONDS / GUESTS)
        # One address may sign up only so many guests in an hour.
        phone = LightClient(self.stack.web.port, f"127.0.1.{1 + number % 100}")
        body = {"app": self.app, "name": "Guest"}
        guest = await self.call("A sign-up", "", "/guests", body, client=phone)
        phone.close()
        async with asyncio.TaskGroup() as tasks:
            subscribed = asyncio.Event()
            tasks.create_task(self.keep_following(number, guest["token"], subscribed, tasks))
            await subscribed.wait()
            await self.call("A ticket", guest["token"], "/tickets", {"turn_seconds": TURN_SECONDS})
            if number < ENTRANTS:
                await self.call("Entering the tournament", guest["token"], f"{self.cup}/join")

    async def keep_following(self, number, token, subscribed, tasks):
        """A socket or subscription that is refused is counted, and opened again a second later."""
        while True:
            with suppress(ConnectionClosed, TimeoutError):
                async with AsyncExitStack() as open_ones:
                    socket = await hogs.open_socket(open_ones, self.stack.web.port, token)
                    await socket.send(SUBSCRIBE)
                    subscribed.set()
                    while news := read_news(await socket.recv()):
                        if news["type"] == "YOUR_TURN":
                            self.playing.add(number)
                            tasks.create_task(self.take_turn(token, news["game"]))
            self.refusals["A socket", "closed"] += 1
            await asyncio.sleep(1)

    async def take_turn(self, token, game):
        if began := self.moved_at.pop(game["id"], None):
            self.waits["A move's way to the rival"].append(1000 * (time.perf_counter() - began))
        await asyncio.sleep(self.chance.uniform(*THINKING_SECONDS))
        self.moved_at[game["id"]] = time.perf_counter()
        await self.call("A turn", token, f"/games/{game['id']}/actions", choose_turn(game))

    async def run(self, greedy):
        """Gives each role's busy cores, from when all have arrived."""
        guests = [asyncio.create_task(self.be_guest(number)) for number in range(GUESTS)]
        await asyncio.sleep(ARRIVAL_SECONDS)
        all_came_at = time.perf_counter()
        before = [read_cpu(process) for process in self.stack.processes]
        await asyncio.gather(self.start_round(), *map(self.be_hog, greedy, range(hogs.HOGS)))
        seconds = time.perf_counter() - all_came_at
        after = [read_cpu(process) for process in self.stack.processes]
        for guest in guests:
            if guest.done():
                self.refusals["A socket", repr(guest.exception())[:200]] += 1
            guest.cancel()
        self.client.close()
        return [(end - began) / seconds for began, end in zip(before, after, strict=True)]

    async def start_round(self):
        await asyncio.sleep(PLAY_SECONDS / 3)
        await self.call("Starting the round", self.stack.key, f"{self.cup}/start")

    async def be_hog(self, hog, first):
        """Each tries every way in turn, and no two the same at once."""
        for way in (*hogs.WAYS[first:], *hogs.WAYS[:first]):
            with suppress(TimeoutError, ConnectionClosed):
                await hogs.send_all(self.stack.web.port, hog, way, PLAY_SECONDS / len(hogs.WAYS))


def read_news(text):
    """None if the subscription has ended in an error."""
    message = json.loads(text)
    data = message["type"] == "next" and message["payload"].get("data")
    return data["myGames"] if data else None


def choose_turn(game):
    terrain, board = game["turn"]["terrain"].lower(), game["board"]
    own = set(game["seats"][game["mySeat"]]["settlements"])
    free = {name for name, (y, x) in plain.CELLS.items() if LETTERS[board[y][x]] == terrain}
    free -= {name for seat in game["seats"] for name in seat["settlements"]}
    builds = []
    for _ in range(3):
        builds.append(min(plain.adjacent_if_possible(free - {*builds}, own | {*builds})))
    return {"actions": [*({"type": "build", "to": to} for to in builds), {"type": "end_turn"}]}


def measure():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4 * GUESTS), most))
    with run_servers() as servers, run_stack(*servers, limits={}) as stack:
        client = stack.connect()
        app = client.read("PATCH", "/app", {"allow_guests": True})["id"]
        cup = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": TURN_SECONDS}
        launch = Launch(
            stack, app, f"/tournaments/{client.read('POST', '/tournaments', cup)['id']}"
        )
        greedy = hogs.prepare_hogs(client)
        cores = asyncio.run(launch.run(greedy))
        memory = psutil.Process(stack.web.pid).memory_info().rss / 1e6
        with stack.open_database() as database:
            query = "SELECT count(*) FROM games_logentry WHERE type = 'timed_out'"
            [lost] = database.execute(query).fetchone()
    yield Row("Guests who played", "", len(launch.playing), least=GUESTS)
    yield Row("Their refusals", str(dict(launch.refusals)), launch.refusals.total(), most=0)
    yield Row("Their lost clocks", "", lost, most=0)
    for kind, waits in launch.waits.items():
        if len(waits) >= 100:
            figures = f"{len(waits)} times; 99th percentile {quantiles(waits, n=100)[98]:.0f} ms"
            yield Row(f"{kind}: median ms", figures, median(waits))
    way, turn = (median(launch.waits[kind]) for kind in ("A move's way to the rival", "A turn"))
    yield Row("A move's median way to the rival, over the mover's own wait", "", way / turn, most=5)
    busy = ", ".join(f"{role} {share:.2f}" for role, share in zip(ROLES, cores, strict=True))
    yield Row("Busy cores", f"{busy}; the web process has {memory:.0f} MB", sum(cores))
