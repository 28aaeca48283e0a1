"""Whatever schemathesis makes of the two schemas gets an answer that they describe."""

import json
import re
from itertools import product

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from engine.hexes import BY_NAME
from tests.input.fuzzing import fuzz
from tests.support.client import ok

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def application(settings):
    """The WSGI handler, kept from closing the connection that holds the test's transaction."""
    settings.ALLOWED_HOSTS = ["localhost", "testserver"]
    handler, ends = WSGIHandler(), (signals.request_started, signals.request_finished)

    def serve(environ, start_response):
        # Django's test client connects them again after each of its own requests.
        for signal in ends:
            signal.disconnect(close_old_connections)
        return handler(environ, start_response)

    yield serve
    for signal in ends:
        signal.connect(close_old_connections)


def narrow(schema):
    """Close the open sets and name real things, or hardly a request would get past validation."""
    if "x-extensible-enum" in schema:
        return schema | {"enum": schema["x-extensible-enum"]}
    if schema.get("examples") == ["K7"]:
        return schema | {"enum": list(BY_NAME)}
    if schema.get("examples") == ["ada"]:
        return {"type": "string", "enum": ["ada", "bob", "unknown"]}
    return schema


@pytest.fixture
def operations(application, nobody):
    text = nobody.get(f"{nobody.origin}/api/openapi.json").text
    schema = schemathesis.openapi.from_dict(json.loads(text, object_hook=narrow))
    schema.app = application
    return [result.ok() for result in schema.get_all_operations()]


@pytest.fixture
def send(world, undone, backend, ada, guest):
    """Sends a case with real ids and with its own, checks each answer, and gives the statuses."""
    real_ids = {
        "game_id": [world.active, world.waiting, world.ended, world.timed],
        "token_id": [world.access_token],
        "language": [world.language],
        "identity_id": [world.identity],
        "session_id": [world.own_session],
        "key_id": [world.key],
        "player_id": ["ada", "bob"],
        "code": [world.code],
        "challenge_id": [world.challenge],
        "tournament_id": [world.tournament],
        "ticket_id": [world.ticket],
        "webhook_id": [world.webhook],
        "delivery_id": [world.delivery],
        "slug": [world.scenario],
        "report_id": [world.report],
        "friend_id": ["dan"],
        "device_id": [world.device],
        "key": [world.data, world.coins],
    }

    def send_as_anyone_allowed(case, path):
        case.path_parameters = path
        for caller in (backend, ada, guest):
            with undone():
                response = case.call(headers=caller.credentials | {"Accept-Encoding": "identity"})
            case.validate_response(response, checks=CHECKS)
            if response.status_code != 403:
                break
        return response.status_code

    def run(case):
        case.headers.pop("X-Player", None)
        case.headers.pop("Authorization", None)
        names = re.findall(r"{(\w+)}", case.path)
        paths = [dict(zip(names, ids, strict=True)) for ids in product(*map(real_ids.get, names))]
        if case.path_parameters:
            paths.append(case.path_parameters)
        return [send_as_anyone_allowed(case, path) for path in paths]

    return run


@pytest.mark.slow
def test_rest_answers_match_the_openapi_schema(operations, send, find_body):
    for operation in operations:
        # Chance seldom makes a legal move or a true record, and every success should be seen too.
        body = find_body(operation.label.replace("/api/v1", ""))
        good = operation.Case(**({"body": body, "media_type": "application/json"} if body else {}))
        assert min(send(good)) < 300, operation.label

        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

        @fuzz(3, case=cases)
        def check(case):
            assert max(send(case)) < 500

        check()


@pytest.mark.slow
def test_no_graphql_operation_fails_on_our_side(world, undone, backend, ada):
    introspection = backend.query(schemathesis.graphql.loaders.get_introspection_query())
    ids = [world.active, world.waiting, world.ended, world.ticket, world.app, "ada", "bob"]
    ids += [world.challenge, world.tournament]
    names = {"slug": world.scenario, "key": world.data, "language": world.language}
    names |= {"code": world.code, "challengeId": world.challenge, "tournamentId": world.tournament}
    nodes = schemathesis.graphql.nodes
    schemathesis.graphql.scalar("Hex", st.sampled_from([*BY_NAME, "U1"]).map(nodes.String))
    schemathesis.graphql.scalar("JSON", st.text().map(nodes.String))
    schema = schemathesis.graphql.from_dict(introspection)
    operations = [result.ok() for result in schema.get_all_operations()]
    succeeded = set()

    for operation in operations:

        @fuzz(2, case=operation.as_strategy())
        def check(case):
            for query in dict.fromkeys([case.body, *aim(case.body, ids, names)]):
                for caller in (backend, ada):
                    with undone():
                        answer = ok(caller.post(f"{caller.origin}/graphql", json={"query": query}))
                    # An answer that breaks the schema is an error of graphql-core's, so it is here.
                    codes = {error["extensions"]["code"] for error in answer.get("errors", ())}
                    assert "internal_error" not in codes, query
                    if not codes:
                        succeeded.add(case.operation.label)
                    if "forbidden" not in codes:
                        break

        check()

    assert len(succeeded) > 0.6 * len(operations), "too few operations got past validation"


def aim(query, ids, names):
    """The query with real names, and with each of these ids, in place of made-up ones."""
    made_up = r'\b({}): ("(?:[^"\\]|\\.)*"|-?\d+)'
    named = re.sub(made_up.format("|".join(names)), lambda m: f'{m[1]}: "{names[m[1]]}"', query)
    return [
        re.sub(made_up.format("id|gameId|playerId|app"), rf'\1: "{real}"', named) for real in ids
    ]
