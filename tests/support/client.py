"""One client for the API, whether it is in this process or behind a port."""

import time
from secrets import token_hex
from unittest import mock

import httpx
from django.test import Client


class DjangoTransport(httpx.BaseTransport):
    def __init__(self):
        self.client = Client(
            raise_request_exception=False, REMOTE_ADDR=f"2001:db8:{token_hex(2)}:{token_hex(2)}::1"
        )

    def handle_request(self, request):
        headers = {k: v for k, v in request.headers.items() if not k.startswith("content-")}
        response = self.client.generic(
            request.method,
            request.url.raw_path.decode(),
            request.read(),
            request.headers.get("content-type", ""),
            headers=headers,
        )
        return httpx.Response(
            response.status_code, headers=list(response.items()), content=response.getvalue()
        )


class Api(httpx.Client):
    def __init__(self, origin, *, transport=None, headers=None):
        self.origin, self.transport = origin, transport or httpx.HTTPTransport(verify=False)
        super().__init__(
            base_url=f"{origin}/api/v1",
            transport=self.transport,
            headers=headers,
            timeout=30,
            trust_env=False,
        )

    @property
    def credentials(self):
        return {
            name: self.headers[name]
            for name in ("Authorization", "X-Player", "X-App")
            if name in self.headers
        }

    def using(self, secret):
        return Api(
            self.origin, transport=self.transport, headers={"Authorization": f"Bearer {secret}"}
        )

    def visiting(self, app_id):
        return Api(self.origin, transport=self.transport, headers={"X-App": app_id})

    def signed_in(self, response):
        session = ok(response, 201)
        client = self.using(session["token"])
        client.session, client.id = session, session["player"]["id"]
        return client

    def refresh(self, session):
        return self.post("/sessions", json={"refresh_token": session["refresh_token"]})

    def at(self, origin):
        return Api(origin, headers=self.credentials)

    def acting_as(self, player):
        return Api(
            self.origin, transport=self.transport, headers=self.credentials | {"X-Player": player}
        )

    def add_player(self, player):
        ok(self.put(f"/players/{player}", json={"name": player.title()}), 201)
        return self.acting_as(player)

    def with_token(self, player, **options):
        return self.using(ok(self.post(f"/players/{player}/tokens", json=options), 201)["token"])

    def start_game(self, *seats, **options):
        """Seats are players' ids, "bot:<level>", or None for an open one. Returns its path."""
        return f"/games/{ok(self.create_game(*seats, **options), 201)['id']}"

    def create_game(self, *seats, **options):
        seats = [
            {} if not s else {"bot": s[4:]} if s.startswith("bot:") else {"player": s}
            for s in seats
        ]
        return self.post("/games", json={"seats": seats, **options})

    def read(self, path, **params):
        return ok(self.get(path, params=params))

    def read_all(self, path, **params):
        page = self.read(path, **params)
        rest = self.read_all(path, **params | {"cursor": page["next"]}) if page["next"] else []
        return page["results"] + rest

    def play(self, game, *actions, key=None, **options):
        """An action is a dict, a hex to build on, "end_turn" or "undo"."""
        body = {"actions": [spell_out(action) for action in actions], **options}
        return self.post(
            f"{game}/actions", json=body, headers={"Idempotency-Key": key} if key else {}
        )

    def finish_turn(self, game):
        view = self.read(game)
        turn = view["turn"]["number"]
        while view["turn"] and view["turn"]["number"] == turn:
            view = ok(self.play(game, pick_action(view)))
        return view

    def graphql(self, query, **variables):
        return self.post(
            f"{self.origin}/graphql", json={"query": query, "variables": variables}
        ).json()

    def query(self, query, **variables):
        answer = self.graphql(query, **variables)
        assert "errors" not in answer, answer
        return answer["data"]


def spell_out(action):
    if isinstance(action, dict):
        return action
    return {"type": action} if action in ("end_turn", "undo") else {"type": "build", "to": action}


def pick_action(view):
    """The first legal action, on its first hex."""
    option = view["legal"][0]
    return option | {"to": next(iter(option["to"]), None)}


def get_id(path):
    return path.rpartition("/")[2]


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json() if response.content else None


def refusal(response):
    """The status and code of a well-formed problem."""
    assert response.headers["Content-Type"] == "application/problem+json", response.text
    problem = response.json()
    assert problem["status"] == response.status_code
    assert problem["detail"]
    assert problem["request_id"] == response.headers["X-Request-Id"]
    return response.status_code, problem["code"]


def pointers(response):
    return [error["pointer"] for error in response.json()["errors"]]


def graphql_code(answer):
    return answer["errors"][0]["extensions"]["code"]


def wait_for(find, seconds=60):
    """Poll until `find` gives something. The limit only stops a hang; it measures nothing."""
    began = time.monotonic()
    while not (found := find()):
        waited = time.monotonic() - began
        assert waited < seconds, f"still waiting after {seconds} seconds"
        # Polling takes CPU from the work that it waits for.
        time.sleep(0.03 if waited < 2 else 0.2)
    return found


def play_to_the_end(player, game):
    def look():
        view = player.read(game)
        return (view["legal"] or view["status"] == "finished") and view

    while (view := wait_for(look))["status"] != "finished":
        ok(player.play(game, pick_action(view), version=view["version"]))
    return view


def shown(player_id, name):
    """A player without an avatar or a country, as others see them."""
    return {"id": player_id, "name": name, "avatar": None, "country": None}


# The rest of what the app key sees of a player whose profile is untouched.
NEW_DETAILS = {
    "avatar": None,
    "country": None,
    "ban": None,
    "mute": None,
    "restricted": False,
    "incognito": False,
    "expansions": [],
    "created_at": mock.ANY,
    "last_seen_at": mock.ANY,
}
