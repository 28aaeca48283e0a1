"""PostgreSQL, Redis or one of our own processes hangs or changes its role under the service."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import psycopg
import pytest
import redis

from tests.e2e.racing import race
from tests.support.client import get_id, ok, pick_action, play_to_the_end, refusal, wait_for
from tests.support.installation import Installation, needs_servers
from tests.support.services import PgBouncer, Postgres, Redis, freeze
from tests.support.streams import read_entries

pytestmark = needs_servers
SETTINGS = {"KINGDOM_DATABASE_SECONDS": 2, "KINGDOM_METRICS_TOKEN": "sesame"}


@pytest.fixture(scope="module")
def stack():
    with (
        Postgres() as postgres,
        Redis() as broker,
        Installation(postgres.url, broker.url, **SETTINGS) as installation,
    ):
        # Started together, both find the database empty.
        servers = [installation.start_server("serve") for _ in range(2)]
        for server in servers:
            wait_for(server.answers)
        backend = installation.create_app(servers[0])
        backend.add_player("bob")
        yield SimpleNamespace(**locals(), ada=backend.add_player("ada"))


@pytest.fixture
def game(stack):
    return wait_for(lambda: stack.backend.create_game("ada", "bob").headers.get("Location"))[7:]


def move(player, game):
    view = player.get(game)
    return player.play(game, pick_action(view.json())) if view.is_success else view


def read_cause(response):
    assert (refusal(response), response.headers["Retry-After"]) == ((503, "unavailable"), "1")
    return response.json()["params"]["cause"]


@contextmanager
def hold_row(installation, game):
    with psycopg.connect(installation.database_url) as connection:
        connection.execute("SELECT FROM games_game WHERE public_id = %s FOR UPDATE", [get_id(game)])
        yield


def test_of_two_first_starts_one_migrates_and_prints_the_secrets(stack):
    assert sorted(len(server.find_secrets()) for server in stack.servers) == [0, 2]


def test_a_process_frozen_with_a_games_lock_stops_that_game_alone_and_not_for_long(stack, game):
    frozen, other = stack.servers[1], stack.backend.start_game("ada", "bob")
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"

    with ThreadPoolExecutor() as threads, ExitStack() as until_thawed:
        # It is frozen while it waits for the row, and then gets the row.
        with hold_row(stack.installation, game):
            resigning = threads.submit(stack.ada.at(frozen.origin).post, f"{game}/resign")
            wait_for(lambda: stack.postgres.execute(waiting))
            until_thawed.enter_context(freeze(frozen))

        ok(move(stack.ada, other))
        wait_for(lambda: move(stack.ada, game).is_success)

    assert refusal(resigning.result()) == (503, "unavailable")
    assert stack.ada.read(game)["status"] == "active"


def test_moves_in_a_locked_game_hold_up_no_other_and_give_up_in_the_end(stack, game):
    other, action = stack.backend.start_game("ada", "bob"), pick_action(stack.ada.read(game))

    with hold_row(stack.installation, game), ThreadPoolExecutor(12) as threads:
        stuck = [threads.submit(stack.ada.play, game, action) for _ in range(12)]
        ok(move(stack.ada, other))
        assert not any(future.done() for future in stuck)

    assert {read_cause(future.result()) for future in stuck} == {"locked"}


@pytest.mark.parametrize("but_accepting", [False, True], ids=["frozen", "silent connections"])
def test_a_database_that_hangs_is_a_503_and_all_recovers(stack, game, but_accepting):
    ada, origin = stack.ada, stack.ada.origin
    ok(ada.get(game))

    with stack.postgres.frozen(but_accepting=but_accepting):
        statuses = set(race(lambda _: ada.get(game).status_code, 8))
        assert 503 in statuses <= {200, 503}
        ok(ada.get(f"{origin}/healthz"))
        if but_accepting:
            wait_for(lambda: ada.get(game).is_success)
        else:
            metrics = ada.using("sesame").get(f"{origin}/metrics")
            assert (metrics.status_code, "kingdom_database_up 0.0" in metrics.text) == (200, True)
            ok(ada.get(f"{origin}/readyz"), 503)

    wait_for(lambda: move(ada, game).is_success)
    assert "kingdom_database_up 1.0" in ada.using("sesame").get(f"{origin}/metrics").text


def test_a_read_only_database_is_not_ready_and_play_resumes_after(stack, game):
    action, ready = pick_action(stack.ada.read(game)), f"{stack.ada.origin}/readyz"

    def set_read_only(value):
        setting = f"ALTER SYSTEM SET default_transaction_read_only = {value}"
        stack.postgres.execute(setting, "SELECT pg_reload_conf()")

    set_read_only("on")
    try:
        wait_for(lambda: stack.ada.get(ready).status_code == 503)
        # Threads that find another trying to connect don't learn why it fails.
        wait_for(lambda: read_cause(stack.ada.play(game, action)) == "read_only")
    finally:
        set_read_only("off")

    wait_for(lambda: stack.ada.get(ready).is_success)
    ok(stack.ada.play(game, action))


def test_serve_plays_on_after_a_redis_failover(stack):
    with stack.broker.demoted():
        wait_for(lambda: all("broker" in server.output for server in stack.servers))
        game = stack.backend.start_game("bot:easy", "ada")

    wait_for(lambda: stack.ada.read(game)["legal"])
    wait_for(lambda: set(stack.ada.get(f"{stack.ada.origin}/readyz").json().values()) == {"ok"})


def test_announcements_that_cannot_be_read_are_logged_and_the_next_is_heard(stack, game):
    server, channel = stack.servers[1], stack.installation.env["KINGDOM_REDIS_PREFIX"] + "changes"

    with (
        stack.ada.at(server.origin).stream("GET", f"{game}/stream?after=3") as response,
        redis.Redis.from_url(stack.broker.url) as client,
    ):
        wait_for(lambda: client.pubsub_channels(f"{channel}:game:*"))
        for message in ("first", '[0, "second"]'):
            client.publish(channel, message)
        wait_for(lambda: "second" in server.output)
        ok(move(stack.ada, game))

        assert next(read_entries(response))["version"] == 4
    assert server.output.count("Ignoring an announcement") == 2


# As the admin's forms do. Between two fetches, another connection takes the pooler's session.
ITERATE = """
from django.db import connections
from games.models import LogEntry
other = connections.create_connection("default")
rows = LogEntry.objects.all()[:200].iterator(chunk_size=100)
next(rows)
other.cursor().execute("BEGIN; SELECT 1")
print(1 + len(list(rows)))
"""


@pytest.mark.skipif(not PgBouncer.program, reason="pgbouncer is not installed")
def test_behind_pgbouncer_a_game_is_played_and_a_lock_has_its_time_limit(stack):
    with PgBouncer(stack.postgres) as pooler, Installation(stack.postgres.url, "") as installation:
        pooled = installation.database_url.replace(str(stack.postgres.port), str(pooler.port), 1)
        # The four games are polled, which on a slow machine can take more than the usual rate.
        installation.env |= {"DATABASE_URL": pooled, "KINGDOM_RATE_PER_PLAYER": "1000000"}
        backend = installation.create_app(installation.listen())
        ada = backend.add_player("ada")
        games = [backend.start_game("ada", "bot:random") for _ in range(4)]

        with hold_row(installation, games[0]):
            assert read_cause(ada.post(f"{games[0]}/resign")) == "locked"

        views = race(lambda number: play_to_the_end(ada, games[number]), 4)
        assert installation.run("shell", "--no-imports", "-c", ITERATE).stdout == "200\n"
    assert {view["end_reason"] for view in views} == {"completed"}
