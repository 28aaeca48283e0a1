import json
import uuid

import pytest

from api.http.kinds import ORDINARY, SIGN_IN, Move
from api.http.wsgi import classify

PLAY = "play(gameId: $game, actions: [], idempotencyKey: $key)"
CHEAP, COSTLY = Move("g", "k", is_cheap=True), Move("g", "k", is_cheap=False)


def ask(query, **more):
    return {
        "query": query,
        "variables": {"game": "g", "key": "k", "proof": {"idToken": "t"}},
    } | more


def send(line, body):
    method, path = line.split()
    environ = {"REQUEST_METHOD": method, "PATH_INFO": path, "HTTP_IDEMPOTENCY_KEY": "k"}
    return classify(environ, json.dumps(body).encode())


@pytest.mark.parametrize(
    ("line", "body", "kind"),
    [
        ("POST /api/v1/games/g/actions", {}, CHEAP),
        ("POST /api/v1/games/g/actions", {"actions": "x" * 70_000}, COSTLY),
        ("POST /api/v1/games/g/seen", {}, ORDINARY),
        ("GET /api/v1/games/g/actions", {}, ORDINARY),
        ("POST /api/v1/nowhere", {}, ORDINARY),
        ("POST /api/v1/sessions", {"id_token": "t", "name": "kd_refresh_"}, SIGN_IN),
        ("POST /api/v1/sessions", {"refresh_token": "r"}, ORDINARY),
        ("POST /graphql", ask("{ me { id } }"), ORDINARY),
        ("POST /graphql", ask("# mutation\n{ game(id: $game) { id } }"), ORDINARY),
        ("POST /graphql", ask(f"mutation {{ __typename {PLAY} {{ seats {{ card }} }} }}"), CHEAP),
        (
            "POST /graphql",
            ask(f"mutation {{ {PLAY} {{ log(first: 1) {{ __typename }} }} }}"),
            COSTLY,
        ),
        ("POST /graphql", ask(f'mutation($a: ID = "x") {{ {PLAY} {{ id }} }}'), COSTLY),
        ("POST /graphql", ask(f"mutation {{ a: {PLAY} {{ id }} b: {PLAY} {{ id }} }}"), ORDINARY),
        (
            "POST /graphql",
            ask(f"mutation A {{ {PLAY} }} query B {{ me }}", operationName="B"),
            ORDINARY,
        ),
        ("POST /graphql", ask(f"mutation {{ {PLAY} linkIdentity(input: $proof) }}"), SIGN_IN),
        ("POST /graphql", ask("mutation { ...Hidden }"), SIGN_IN),
        ("POST /graphql", ask("mutation {"), ORDINARY),
        ("POST /graphql", [], ORDINARY),
    ],
)
def test_a_requests_kind_follows_from_its_route_and_its_operation(line, body, kind):
    found = send(line, body)

    assert (found() if callable(found) else found) == kind


def test_a_mutation_is_parsed_on_a_thread_and_only_the_first_time():
    body = ask(f"mutation M{uuid.uuid4().hex} {{ {PLAY} {{ id }} }}")

    assert send("POST /graphql", body)() == send("POST /graphql", body) == CHEAP
