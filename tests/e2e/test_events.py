"""The feed of events: as streams, and between processes."""

import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import httpx
import psycopg
import pytest

from tests.e2e.racing import race
from tests.support.client import get_id, ok, wait_for
from tests.support.installation import needs_servers
from tests.support.streams import open_socket

FOLLOW = "subscription($after: String) { events(after: $after) { id type cursor data { game } } }"


def read_events(response):
    assert response.status_code == 200, response.read()
    return (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: "))


def test_one_stream_follows_all_of_a_players_games_and_resumes(backend, add_player):
    name, player = add_player()

    with player.stream("GET", "/events/stream?after=now") as stream:
        games = [get_id(backend.start_game(name, "bot:easy")) for _ in range(2)]
        heard = list(islice(read_events(stream), 4))
    resuming = {"Last-Event-ID": heard[1]["cursor"]}
    with player.stream("GET", "/events/stream", headers=resuming) as stream:
        again = list(islice(read_events(stream), 2))

    assert [event["data"]["game"] for event in heard] == [games[0]] * 2 + [games[1]] * 2
    assert heard == player.read_all("/events")
    assert again == heard[2:]
    assert "Content-Encoding" not in stream.headers


def test_a_subscription_catches_up_over_many_pages_and_then_follows(backend, add_player):
    name, player = add_player()
    for _ in range(55):
        backend.start_game(name, "bot:easy")

    with open_socket(player) as socket:
        socket.subscribe(FOLLOW)
        heard = [socket.next() for _ in range(110)]
        ok(player.post(f"/games/{heard[0]['data']['game']}/resign"))
        heard += [socket.next(), socket.next()]

    assert [event["type"] for event in heard[-2:]] == ["TURN_ENDED", "GAME_FINISHED"]
    assert [event["id"] for event in heard] == [event["id"] for event in player.read_all("/events")]


def test_a_link_opens_a_stream_that_ends_with_its_makers_token(backend, add_player):
    name, _ = add_player()
    phone = backend.with_token(name)
    url = backend.origin + ok(phone.post("/links", json={"path": "/events/stream"}), 201)["url"]
    backend.start_game(name, "bot:easy")

    with httpx.stream("GET", url, trust_env=False, timeout=60) as stream:
        events = read_events(stream)
        assert next(events)["type"] == "game.started"
        ok(backend.delete(f"/players/{name}/tokens"), 204)
        assert [event["type"] for event in events] == ["turn.started"]


@pytest.mark.ignores_database_url
def test_a_link_is_never_logged(installation):
    installation.env["KINGDOM_LOG_REQUESTS"] = "true"
    server = installation.listen()
    backend = installation.create_app(server)
    path = f"{backend.start_game('bot:easy', None)}/board.svg"
    url = server.origin + ok(backend.post("/links", json={"path": path}), 201)["url"]

    answers = [httpx.get(url + more, trust_env=False) for more in ("", "x", "&version=x")]
    server.stop()

    assert [answer.status_code for answer in answers] == [200, 401, 400]
    assert server.output.count("board") >= 3
    assert url.rpartition(":")[2] not in server.output + "".join(a.text for a in answers)


HOLD_ONE_COMMIT = """
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_sleep(3); RETURN NULL; END';
    CREATE TRIGGER hold AFTER INSERT ON games_event FOR EACH ROW
    WHEN (NEW.type = 'game.aborted') EXECUTE FUNCTION hold()"""
IS_HELD = """
    SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"""


@needs_servers
def test_a_reader_beside_eight_writers_gets_each_event_once_though_one_commits_late(installation):
    first = installation.create_app(installation.listen("web"))
    doors = [first, first.at(installation.listen("web").origin)]
    table = first.start_game("bot:easy", None)
    heard, cursor = [], first.read("/events", after="now")["cursor"]

    def write(number):
        door, name = doors[number % 2], uuid.uuid4().hex
        door.add_player(name)
        return [get_id(door.start_game(name, "bot:easy")) for _ in range(10)]

    def read():
        nonlocal cursor
        page = doors[len(heard) % 2].read("/events", after=cursor, limit=7)
        heard.extend(page["results"])
        cursor = page["cursor"]
        return page["results"]

    with (
        psycopg.connect(installation.database_url, autocommit=True) as database,
        ThreadPoolExecutor() as pool,
    ):
        database.execute(HOLD_ONE_COMMIT)
        held = pool.submit(first.post, f"{table}/abort")
        wait_for(lambda: database.execute(IS_HELD).fetchone())
        writers = pool.submit(race, write, 8)
        while not (held.done() and writers.done()):
            read()
            time.sleep(0.01)
        ok(held.result())
        while read():
            pass

    games = [game for own in writers.result() for game in own]
    expected = [(kind, game) for game in games for kind in ("game.started", "turn.started")]
    found = [(event["type"], event["data"]["game"]) for event in heard]
    assert sorted(found) == sorted([*expected, ("game.aborted", get_id(table))])
    # It had the lowest id, and neither the writers nor the reader waited for it.
    assert found.index(("game.aborted", get_id(table))) > 0
