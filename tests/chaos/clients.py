"""Clients that play and watch games, and carry on through whatever happens to the service."""

import random
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from uuid import uuid4

import httpx
from websockets.exceptions import WebSocketException

from tests.chaos.history import Request
from tests.chaos.turns import choose_actions
from tests.support.client import ok, pick_action, wait_for
from tests.support.streams import open_socket, read_entries

# Few, so that games which end together contend for the same ratings.
PLAYERS = [f"player-{number}" for number in range(12)]
# The number of players, the bots, and the options. On a five-second clock, one turn is slept away.
TABLES = (
    (1, ["random"], {}),
    (2, [], {"rated": True, "turn_seconds": 120}),
    (1, ["easy"], {"turn_seconds": 5}),
    (1, ["medium"], {"starter": "random"}),
    (2, [], {"rated": True, "turn_seconds": 5, "on_timeout": "forfeit"}),
    (1, ["random"], {"turn_seconds": 120}),
    (2, ["random"], {}),
    (1, ["easy"], {"turn_seconds": 5, "bank_seconds": 600}),
)
PAUSE_SECONDS = 0.2
CUT_OFF = (httpx.NetworkError, httpx.RemoteProtocolError, ConnectionError, WebSocketException)
LOG = """subscription($id: ID!, $after: Int) {
    gameLog(gameId: $id, after: $after) { version type to }
}"""


class Clients:
    def __init__(self, backends, history, players=PLAYERS):
        """`backends` has the app's client for each web process."""
        self.history, self.must_stop = history, threading.Event()
        self.callers = {None: backends} | {
            player: [backend.acting_as(player) for backend in backends] for player in players
        }

    def send(self, method, path, *, player=None, body=None, key=None):
        """Send a request to any web process, again and again until it has a final answer."""
        headers = {"Idempotency-Key": key} if key else {}
        while not self.must_stop.is_set():
            try:
                caller = random.choice(self.callers[player])
                response = caller.request(method, path, json=body, headers=headers)
            except httpx.ConnectError:
                self.history.retries.append("no connection")
            except httpx.TransportError:
                self.history.retries.append("no answer")
            else:
                if response.status_code < 500 and response.status_code != 429:
                    return response
                self.history.retries.append(str(response.status_code))
                if response.status_code not in (429, 503):
                    self.history.surprises.append(f"{method} {path} got {response.text}")
            time.sleep(PAUSE_SECONDS)
        raise TimeoutError(f"The run ended before {method} {path} was answered.")

    def play(self, game, chance):
        count, bots, options = TABLES[game.number % len(TABLES)]
        players = chance.sample(PLAYERS, count)
        seats = [{"player": player} for player in players] + [{"bot": bot} for bot in bots]
        created = self.send("POST", "/games", body={"seats": seats, **options}, key=uuid4().hex)
        view, changed = ok(created, 201), threading.Event()
        game.id = view["id"]
        watcher = threading.Thread(target=self._watch, args=[game, changed], daemon=True)
        watcher.start()
        slept_turn = chance.randrange(3, 15, 2) if view["turn_seconds"] == 5 else None
        while view["status"] != "finished":
            turn = view["turn"]
            if turn and turn["number"] == slept_turn and view["bank_seconds"]:
                time.sleep(7)
                slept_turn = None
            if turn and not view["seats"][turn["seat"]]["bot"] and turn["number"] != slept_turn:
                view = self._move(game, view, players[turn["seat"]], chance)
                continue
            changed.clear()
            if len(game.streamed) <= view["version"]:
                changed.wait(2)
            view = ok(self.send("GET", f"/games/{game.id}"))
        while watcher.is_alive() and not self.must_stop.is_set():
            watcher.join(1)

    def play_a_round(self, player):
        """It takes every role: the sweep matches a ticket, the player moves, and a bot answers."""

        def call(method, path, body=None):
            response = self.send(method, path, player=player, body=body, key=uuid4().hex)
            assert response.is_success, response.text
            return response.json()

        def read_when(path, field):
            return wait_for(lambda: (found := call("GET", path))[field] and found, 120)

        ticket = call("POST", "/tickets", {"bots_after_seconds": 1, "bot": "random"})
        game = "/games/" + read_when(f"/tickets/{ticket['id']}", "game")["game"]
        view = read_when(game, "legal")
        while view["legal"]:
            view = call("POST", f"{game}/actions", {"actions": [pick_action(view)]})
        read_when(game, "legal")
        call("POST", f"{game}/resign")

    def _move(self, game, view, player, chance):
        request = Request(view["turn"]["seat"], choose_actions(view, chance))
        request.version, request.sent_at = view["version"], datetime.now(UTC)
        game.requests.append(request)
        body, key = {"actions": request.actions, "version": request.version}, uuid4().hex
        # Few faults land between a commit and its answer, so some answers are also lost by choice.
        for _ in range(2 if chance.random() < 0.1 else 1):
            path = f"/games/{game.id}/actions"
            response = self.send("POST", path, player=player, body=body, key=key)
            request.answered_at = request.answered_at or datetime.now(UTC)
            request.answers.append(response.json()["version" if response.is_success else "code"])
        return ok(response if response.is_success else self.send("GET", f"/games/{game.id}"))

    def _watch(self, game, changed):
        """Connect again only when cut off, so that a stream which stalls is not covered for."""
        follow = _follow_by_socket if game.number % 3 == 0 else _follow_by_sse
        while not self.must_stop.is_set():
            after = game.streamed[-1]["version"] if game.streamed else 0
            with suppress(*CUT_OFF):
                for entry in follow(random.choice(self.callers[None]), game.id, after):
                    game.streamed.append(entry)
                    changed.set()
                    if entry["type"].lower() == "finished":
                        return
            self.history.retries.append("stream")
            time.sleep(PAUSE_SECONDS)


def _follow_by_sse(caller, game_id, after):
    headers = {"Last-Event-ID": str(after)}
    with caller.stream("GET", f"/games/{game_id}/stream", headers=headers) as response:
        if response.status_code != 503:
            yield from read_entries(response)


def _follow_by_socket(caller, game_id, after):
    with open_socket(caller) as socket:
        socket.subscribe(LOG, id=game_id, after=after)
        while True:
            message = socket.receive(seconds=None)
            if message["type"] != "next" or "errors" in message["payload"]:
                assert "unavailable" in str(message) or "overloaded" in str(message), message
                return
            yield message["payload"]["data"]["gameLog"]
