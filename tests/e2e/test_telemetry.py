"""Sentry and an OpenTelemetry collector, both stood in for on loopback."""

import gzip
import json
import sqlite3
import time
from contextlib import closing

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.client import Api, ok, wait_for
from tests.support.installation import Installation, needs_redis
from tests.support.receiver import Receiver

pytestmark = pytest.mark.ignores_database_url
TRACE = "0af7651916cd43dd8448eb211c80319c"
SAID = "meet-me-at-the-oasis"


def read_bodies(collector):
    return [
        gzip.decompress(r.body) if r.headers.get("Content-Encoding") == "gzip" else r.body
        for r in collector.requests
    ]


def list_spans(collector):
    return [
        span
        for body in read_bodies(collector)
        for resource in ExportTraceServiceRequest.FromString(body).resource_spans
        for scope in resource.scope_spans
        for span in scope.spans
    ]


def report_to(sentry, tracer, **more):
    return {
        "SENTRY_DSN": f"http://public@127.0.0.1:{sentry.server_port}/1",
        "OTEL_EXPORTER_OTLP_ENDPOINT": tracer.url,
        # Nothing is sent by the clock within a test.
        "OTEL_BSP_SCHEDULE_DELAY": 600_000,
        "no_proxy": "127.0.0.1",
    } | more


def open_database(installation):
    [file] = installation.folder.glob("data/*.sqlite3")
    return closing(sqlite3.connect(file, isolation_level=None))


def refuse_rows(database, table):
    """The database's error quotes a message, as a broken constraint would."""
    database.execute(
        f"CREATE TRIGGER no_{table} BEFORE INSERT ON games_{table} "
        f"BEGIN SELECT RAISE(ABORT, 'Row holds {SAID}'); END"
    )


def test_errors_and_traces_arrive_and_hold_no_secret():
    with Receiver() as sentry, Receiver() as tracer:
        settings = report_to(sentry, tracer, OTEL_BSP_SCHEDULE_DELAY=100)
        with Installation("", "", **settings) as installation:
            server = installation.listen()
            key = server.find_secrets()[0]
            backend = Api(server.origin).using(key)
            ok(backend.patch("/app", json={"chat": "text"}))
            backend.add_player("adalovelace")
            ada = backend.with_token("adalovelace")
            deal = {"preset": "first_game", "cards": ["grass", "canyon", "flower"]}
            game = backend.start_game("adalovelace", "bot:easy", setup=deal)
            link = ok(ada.post("/links", json={"path": f"{game}/board.svg"}), 201)["url"]
            assert ada.get(server.origin + link).is_success
            ada.headers["traceparent"] = f"00-{TRACE}-b7ad6b7169203331-01"
            ok(ada.play(game, "E4", "F4", "E5", "end_turn"))
            wait_for(lambda: ada.read(game)["legal"])

            with open_database(installation) as database:
                [seed] = database.execute("SELECT seed FROM games_game").fetchone()
                for table in ("message", "standing"):
                    refuse_rows(database, table)
            failed = ada.post(f"{game}/messages", json={"text": SAID})
            ok(ada.post(f"{game}/resign"))
            wait_for(lambda: b"score_game" in b"".join(read_bodies(sentry)))
            wait_for(lambda: any("score_game" in span.name for span in list_spans(tracer)))
            assert SAID in server.output

    spans = {span.name: span for span in list_spans(tracer) if span.trace_id.hex() == TRACE}
    move = spans["POST /api/v1/games/{game_id}/actions"]
    assert spans["games.play.bots.play_bot_turn"].parent_span_id == move.span_id
    assert spans["games.scoring.tasks.score_game"].status.code == 2
    errors = [json.loads(body.splitlines()[2]) for body in read_bodies(sentry)]
    [error] = [e for e in errors if failed.headers["X-Request-Id"] in e.get("tags", {}).values()]
    assert error["exception"]["values"][-1]["type"] == "IntegrityError"
    sent = b"".join(read_bodies(sentry) + read_bodies(tracer))
    token, signed = ada.headers["Authorization"][7:], link.partition("=")[2]
    for secret in (key, token, signed, seed.hex(), SAID, "adalovelace", "canyon", "flower"):
        assert secret.encode() not in sent, secret


@pytest.mark.parametrize(
    "role",
    [
        ["serve"],
        pytest.param(["web"], marks=needs_redis),
        pytest.param(["web", None, "--workers", "2"], marks=needs_redis),
    ],
    ids=["serve", "web", "two web processes"],
)
def test_what_waits_to_be_sent_is_sent_before_a_role_exits(role):
    with Receiver() as sentry, Receiver() as tracer:
        # The later errors are still in their queue when the signal comes.
        sentry.before_answer = lambda number: time.sleep(0.6)
        settings = report_to(sentry, tracer, KINGDOM_WEBHOOKS_ALLOW_PRIVATE=True)
        with Installation("", **settings) as installation:
            installation.run("migrate")
            server = installation.start_server(*role)
            wait_for(server.answers, 180)
            backend = installation.create_app(server)
            with open_database(installation) as database:
                refuse_rows(database, "webhook")
            failures = [backend.post("/webhooks", json={"url": tracer.url}) for _ in range(6)]

            server.stop()

    assert [span.name for span in list_spans(tracer)].count("POST /api/v1/webhooks") == 6
    for failure in failures:
        assert failure.status_code == 500
        assert failure.headers["X-Request-Id"].encode() in b"".join(read_bodies(sentry))


def test_the_error_that_ends_a_role_is_sent():
    program = f"from config import telemetry; telemetry.start(); raise KeyError({SAID!r}.upper())"
    with (
        Receiver() as sentry,
        Receiver() as tracer,
        Installation("", "", **report_to(sentry, tracer)) as installation,
    ):
        installation.run("shell", "--command", program, check=False)

    [error] = [json.loads(body.splitlines()[2]) for body in read_bodies(sentry)]
    assert [(e["type"], e["value"]) for e in error["exception"]["values"]] == [("KeyError", "")]


@pytest.mark.parametrize(
    ("sampling", "continued"),
    [
        ({}, {"key", "key over GraphQL", "guest"}),
        ({"OTEL_TRACES_SAMPLER": "parentbased_always_off"}, {"key", "key over GraphQL"}),
        (
            {"OTEL_TRACES_SAMPLER": "traceidratio", "OTEL_TRACES_SAMPLER_ARG": 1e-9},
            {"key", "key over GraphQL"},
        ),
    ],
)
def test_only_an_app_key_can_force_a_trace(sampling, continued):
    with (
        Receiver() as sentry,
        Receiver() as tracer,
        Installation("", "", **report_to(sentry, tracer, **sampling)) as installation,
    ):
        server = installation.listen()
        nobody = Api(server.origin)
        backend = nobody.using(server.find_secrets()[0])
        guest = nobody.signed_in(nobody.post("/guests", json={"app": "demo", "name": "Gus"}))
        query = f"{server.origin}/graphql?query={{__typename}}"
        requests = {
            "key": (backend, "/me"),
            "nobody": (nobody, "/me"),
            "key over GraphQL": (backend, query),
            "nobody over GraphQL": (nobody, query),
            "guest": (guest, "/me"),
            "wrong key": (nobody.using("kd_app_wrong"), "/me"),
        }
        # A sampler that goes by the id takes every one that ends in zeros.
        traces = {f"{number:016x}{0:016x}": name for number, name in enumerate(requests, 1)}
        for trace, name in traces.items():
            sender, path = requests[name]
            sender.get(path, headers={"traceparent": f"00-{trace}-b7ad6b7169203331-01"})
        server.stop()

    found = {traces.get(span.trace_id.hex()) for span in list_spans(tracer)}
    assert found - {None} == continued
    assert (None in found) == (not sampling)
