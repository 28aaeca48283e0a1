"""One server under more than it can take."""

import socket
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing

import psutil
import pytest

from tests.support.client import get_id, graphql_code, ok, refusal, wait_for
from tests.support.installation import Installation
from tests.support.light import FIRST_GAME, write_request
from tests.support.reference import ROOT

pytestmark = pytest.mark.ignores_database_url
FILES = 400


@pytest.fixture(scope="module")
def installation(template):
    limited = f'ulimit -Sn 200; ulimit -Hn {FILES}; exec "$@"'
    program = ["sh", "-c", limited, "sh", sys.executable, str(ROOT / "manage.py")]
    settings = {"KINGDOM_WEB_THREADS": 1, "KINGDOM_QUEUE_SECONDS": 1}
    with Installation("", "", program, template, **settings) as limited:
        yield limited


@pytest.fixture(scope="module")
def server(installation):
    return installation.listen()


@pytest.fixture(scope="module")
def backend(installation, server):
    return installation.create_app(server)


def connect(server, backend, *request):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    connection.sendall(write_request(backend.headers["Authorization"][7:], *request))
    return connection


def test_with_every_thread_taken_requests_are_shed_and_health_answers(
    installation, server, backend
):
    path = installation.folder / "data/kingdom.sqlite3"
    with closing(sqlite3.connect(path)) as database, ThreadPoolExecutor() as threads:
        database.execute("BEGIN IMMEDIATE")
        puts = [threads.submit(backend.put, f"/players/p{n}", json={"name": "P"}) for n in (1, 2)]
        shed = next(as_completed(puts)).result()

        assert (refusal(shed), shed.headers["Retry-After"]) == ((503, "overloaded"), "1")
        assert graphql_code(backend.graphql("{ me { id } }")) == "overloaded"
        ok(backend.get(f"{server.origin}/healthz"))
        ok(backend.get(f"{server.origin}/readyz"))
        connect(server, backend, "PUT", "/players/gone", {"name": "Gone"}).close()
        ok(backend.get(f"{server.origin}/healthz"))
        database.rollback()

    assert refusal(backend.get("/players/gone")) == (404, "not_found")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads another process's limits")
def test_the_limit_on_files_is_raised_and_streams_are_capped_below_it(server, backend):
    assert psutil.Process(server.pid).rlimit(psutil.RLIMIT_NOFILE) == (FILES, FILES)
    game = backend.start_game(None, None)

    with ExitStack() as streams:
        opened = (connect(server, backend, "GET", f"{game}/stream") for _ in range(100))
        statuses = [streams.enter_context(stream).recv(12)[-3:] for stream in opened]

        assert statuses == [b"200"] * 90 + [b"409"] * 10
        ok(backend.get(game))


def test_behind_a_crowd_of_searches_quick_bots_and_scoring_do_not_wait(backend):
    ada = backend.add_player("ada")
    crowd = [backend.start_game(*["bot:master"] * 5) for _ in range(60)]
    game = backend.start_game("bot:easy", "ada")

    wait_for(lambda: ada.read(game)["legal"])
    ok(ada.post(f"{game}/resign"))
    wait_for(lambda: ada.read(game)["status"] == "finished")

    # The searches that were queued before it have still not all had their first turn.
    assert backend.read(crowd[-1])["turn"]["number"] == 1


def test_a_move_waits_out_a_stall_at_no_cost_to_its_clock(installation, backend):
    mia, _ = backend.add_player("mia"), backend.add_player("max")
    clock = {"turn_seconds": 5, "bank_seconds": 60}
    game = backend.start_game("mia", "max", setup=FIRST_GAME, **clock)
    path = installation.folder / "data/kingdom.sqlite3"
    with closing(sqlite3.connect(path)) as database, ThreadPoolExecutor() as threads:
        database.execute("BEGIN IMMEDIATE")
        move = threads.submit(mia.play, game, "E4", "F4", "E5", "end_turn", version=3)
        # This is past the turn's end, and longer than any other request may wait.
        time.sleep(6)
        assert not move.done()
        database.rollback()

    view = ok(move.result())
    assert (view["version"], view["seats"][0]["bank_seconds"]) == (7, 60)


def test_a_long_export_arrives_whole_and_compressed(backend):
    backend.add_player("eva")
    games = {get_id(backend.start_game("eva", None)) for _ in range(30)}
    response = backend.get("/players/eva/export")
    assert response.headers["Transfer-Encoding"] == "chunked"
    assert response.headers["Content-Encoding"] == "gzip"
    assert {seat["game"] for seat in ok(response)["seats"]} == games
