"""Whole two-seat games, played over HTTP by as light a client as there is."""

import http.client
import json
import re
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from itertools import count
from typing import NamedTuple

import psycopg

from engine.hexes import NAMES
from engine.record import list_draws
from tests.engine.helpers import play_at_random
from tests.support.client import Api
from tests.support.installation import Installation
from tests.support.services import Postgres, Redis
from tests.support.streams import open_socket

PLAY = """mutation($id: ID!, $actions: [ActionInput!]!, $key: String) {
  play(gameId: $id, actions: $actions, idempotencyKey: $key) {
    id status endReason version updatedAt mySeat firstSeat board locations { hex tile left }
    setup { sections { name rotated } goals }
    turn { number seat terrain buildsLeft lastRound deadline }
    seats { seat status player { id name } bot supply settlements tiles { tile hex state } card }
    legal { type tile from to } deck { left discards commitment seed }
    result { seats { gold } } } }"""
FIELDS = re.search(r"\$key\) \{(.*)\} \}$", PLAY, re.DOTALL)[1]
# The limits stay on and are counted; they are only set above what a benchmark sends.
SETTINGS = {
    "KINGDOM_RATE_PER_PLAYER": 10**7,
    "KINGDOM_RATE_PER_APP": 10**7,
    "KINGDOM_MAX_UNDOS": 10**6,
    "KINGDOM_MAX_GAMES_PER_PLAYER": 10**4,
    "KINGDOM_WEBHOOKS_ALLOW_PRIVATE": True,
}

_numbers = count()


class Script(NamedTuple):
    setup: dict
    actions: list
    turns: list
    seats: int = 2


class Client:
    def __init__(self, port, key):
        self.connection, self.key = http.client.HTTPConnection("127.0.0.1", port, timeout=60), key
        self.seconds = []

    def call(self, method, path, body=None, player=None, **headers):
        headers |= {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"} | (
            {"X-Player": player} if player else {}
        )
        began = time.perf_counter()
        path = path if path == "/graphql" else f"/api/v1{path}"
        self.connection.request(method, path, body and json.dumps(body).encode(), headers)
        response = self.connection.getresponse()
        response.body = response.read()
        self.seconds.append(time.perf_counter() - began)
        assert response.status < 400, response.body
        assert b'"errors"' not in response.body, response.body
        return response

    def read(self, *request):
        return json.loads(self.call(*request).body)

    def add_player(self, name):
        """Gives their token."""
        self.call("PUT", f"/players/{name}", {"name": "Player"})
        return self.read("POST", f"/players/{name}/tokens")["token"]

    def start_game(self, script, names=None, **options):
        names = names or [uuid.uuid4().hex for _ in range(script.seats)]
        for name in names:
            self.call("PUT", f"/players/{name}", {"name": "Player"})
        body = {"seats": [{"player": name} for name in names], "setup": script.setup, **options}
        return Table(self, json.loads(self.call("POST", "/games", body).body)["id"], names)

    def start_real_game(self, script):
        """Its players have tokens and connections of their own, as on their phones."""
        names = [uuid.uuid4().hex for _ in range(script.seats)]
        phones = [Client(self.connection.port, self.add_player(name)) for name in names]
        body = {"seats": [{"player": name} for name in names], "setup": script.setup}
        return Table(self, self.read("POST", "/games", body)["id"], names, phones)


class Table(NamedTuple):
    client: Client
    id: str
    names: list
    phones: list = ()

    @contextmanager
    def followed(self, follow):
        """Every seat follows the game from before the block until the game has finished."""
        opened = threading.Semaphore(0)
        with ThreadPoolExecutor(len(self.phones)) as threads:
            streams = [threads.submit(follow, phone, self.id, opened) for phone in self.phones]
            assert all(opened.acquire(timeout=60) for _ in streams)
            yield
        for stream in streams:
            stream.result()

    def play(self, batches, *, graphql=False):
        for seat, actions in batches:
            key = uuid.uuid4().hex
            headers = {"Idempotency-Key": key}
            path, body = f"/games/{self.id}/actions", {"actions": actions}
            if graphql:
                upper = [
                    {name: value and value.upper() for name, value in a.items()} for a in actions
                ]
                path, body = (
                    "/graphql",
                    {"query": PLAY, "variables": {"id": self.id, "actions": upper, "key": key}},
                )
            if self.phones:
                self.phones[seat].call("POST", path, body, **headers)
            else:
                self.client.call("POST", path, body, self.names[seat], **headers)


def follow_log(phone, game, opened):
    with closing(http.client.HTTPConnection("127.0.0.1", phone.connection.port, timeout=60)) as own:
        headers = {"Authorization": f"Bearer {phone.key}"}
        own.request("GET", f"/api/v1/games/{game}/stream", headers=headers)
        response = own.getresponse()
        opened.release()
        versions = re.findall(rb"^id: (\d+)", body := response.read(), re.MULTILINE)
    assert b'"finished"' in body, body[-300:]
    assert list(map(int, versions)) == list(range(1, len(versions) + 1))


def follow_state(phone, game, opened):
    with open_socket(Api(f"http://127.0.0.1:{phone.connection.port}").using(phone.key)) as socket:
        socket.subscribe(f"subscription($id: ID!) {{ game(gameId: $id) {{ {FIELDS} }} }}", id=game)
        socket.next()
        opened.release()
        while socket.next()["status"] != "FINISHED":
            pass


@cache
def write_script(number, seats=2):
    """A random game, as single actions and as whole turns."""
    setup, log, states = play_at_random(number, seats=seats, undo_limit=0)
    actions, turns, is_open = [], [], False
    for entry, before, after in zip(log[seats + 1 :], states, states[1:], strict=False):
        seat = (entry.seat - states[0].position.seat) % seats
        action = {
            "type": entry.type,
            "tile": entry.tile,
            "from": NAMES.get(entry.origin),
            "to": NAMES.get(entry.target),
        }
        actions.append((seat, [action]))
        if not is_open:
            turns.append((seat, []))
        turns[-1][1].append(action)
        is_open = after.deck is before.deck
    sections = [section._asdict() for section in setup.sections]
    return Script(
        {"sections": sections, "goals": setup.goals, "cards": list_draws(setup, log)},
        actions,
        turns,
        seats,
    )


def take_scripts(games, seats=2):
    return [write_script(next(_numbers) % 64, seats) for _ in range(games)]


def at_once(work, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(work, items))


class Stack(NamedTuple):
    installation: Installation
    web: object
    key: str
    processes: list

    def open_database(self):
        return psycopg.connect(self.installation.database_url, autocommit=True)

    def connect(self, web=None, key=None):
        return Client((web or self.web).port, key or self.key)


@contextmanager
def run_servers():
    with Postgres() as postgres, Redis() as redis:
        yield postgres, redis


@contextmanager
def run_stack(postgres, redis, limits=SETTINGS, **settings):
    with Installation(postgres.url, redis.url, **limits | settings) as installation:
        installation.run("migrate")
        roles = [installation.start("worker"), installation.start("scheduler")]
        web = installation.listen("web")
        key = installation.run("create_app", "Bench").stdout.strip()
        yield Stack(installation, web, key, [web, *roles, postgres.process, redis.process])
