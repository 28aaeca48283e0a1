"""Sentry and an OpenTelemetry collector, both stood in for on loopback."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.client import Api, ok, wait_for
from tests.support.installation import Installation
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


def test_errors_and_traces_arrive_and_hold_no_secret():
    with Receiver() as sentry, Receiver() as tracer:
        settings = {
            "SENTRY_DSN": f"http://public@127.0.0.1:{sentry.server_port}/1",
            "OTEL_EXPORTER_OTLP_ENDPOINT": tracer.url,
            "OTEL_BSP_SCHEDULE_DELAY": 100,
            "no_proxy": "127.0.0.1",
        }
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

            # The database's error quotes the message, as a broken constraint would.
            [file] = installation.folder.glob("data/*.sqlite3")
            with closing(sqlite3.connect(file, isolation_level=None)) as database:
                [seed] = database.execute("SELECT seed FROM games_game").fetchone()
                for table, change in (("message", "INSERT"), ("standing", "INSERT")):
                    database.execute(
                        f"CREATE TRIGGER no_{table} BEFORE {change} ON games_{table} "
                        f"BEGIN SELECT RAISE(ABORT, 'Row holds {SAID}'); END"
                    )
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
