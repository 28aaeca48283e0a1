"""`GET /records` gives each record once, in a file that data tools can read."""

import json
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from games.common.errors import Problem
from games.models import App, Game
from games.play import replays
from games.records import listing, streaming
from games.records.lines import Occasion
from tests.games.play.test_damage import run_sql
from tests.games.play.test_feeds import find_caller
from tests.games.records.test_records import verify
from tests.games.scenarios import test_scenarios as scenarios
from tests.support.client import get_id, ok, pointers, refusal
from tests.support.locks import needs_row_locks, race
from tests.support.work import from_now, later, run_contests, run_due_work

# Not every deal has a section with nomad spaces.
WITH_NOMAD_TILES = {"expansions": ["nomads"], "seed": "a" * 64}


@pytest.fixture(autouse=True)
def app_id(backend, monkeypatch):
    monkeypatch.setattr(listing, "BATCH", 2)
    monkeypatch.setattr(streaming, "GAMES_AT_ONCE", 2)
    return ok(backend.patch("/app", json={"public_api": True, "expansions": ["nomads"]}))["id"]


@pytest.fixture
def end(backend, ada, bob):
    """Makes a game that Ada resigns, and gives its id."""

    def make(**options):
        game = backend.start_game("ada", "bob", **options)
        ok(ada.post(f"{game}/resign"))
        run_due_work()
        return get_id(game)

    return make


def export(client, after=None):
    answer = client.get(
        "/records", params={"finished_after": after["finished_at"]} if after else {}
    )
    assert answer.headers["Content-Type"] == "application/x-ndjson", answer.text
    return [json.loads(line) for line in answer.text.splitlines()]


def list_ids(client, after=None):
    return [line["id"] for line in export(client, after)]


def test_ended_games_come_in_the_order_of_their_ends(backend, ada, end):
    assert export(backend) == []
    slow, _running = backend.start_game("ada", None), backend.start_game("ada", "bob")
    quick = end()
    ok(backend.post(f"{slow}/abort"))

    lines = export(backend)

    assert [(line["id"], line["status"]) for line in lines] == [
        (quick, "finished"),
        (get_id(slow), "aborted"),
    ]
    assert [line["finished_at"] for line in lines] == [line["log"][-1]["at"] for line in lines]


def test_it_resumes_after_any_line_although_all_ended_at_one_moment(backend, end):
    with time_machine.travel(timezone.now(), tick=False):
        ids = [end() for _ in range(5)]

    for place, line in enumerate(export(backend), 1):
        assert list_ids(backend, line) == ids[place:]
    assert list_ids(backend) == ids


def test_a_game_that_commits_late_is_not_passed_over_even_if_the_last_was_deleted(backend, end):
    last = end()
    [line] = export(backend)
    ok(backend.delete(f"/games/{last}"), 204)
    with later(seconds=-5):
        late = end()

    assert list_ids(backend, line) == [late]


@pytest.mark.parametrize("year", ["2001", "2199"])
def test_an_imported_game_comes_next_whatever_its_date(backend, end, year):
    record = backend.read(f"/games/{end()}/record")
    [line] = export(backend)
    record["created_at"] = f"{year}-01-01T00:00:00Z"
    record["log"] = [entry | {"at": record["created_at"]} for entry in record["log"]]
    imported = ok(backend.post("/records", json=record), 201)["id"]
    assert list_ids(backend, line) == [imported]

    end()

    newest = export(backend)[-1]
    assert newest["finished_at"] == newest["log"][-1]["at"]


def test_an_attempt_comes_once_its_challenge_has_closed(backend, ada, end, monkeypatch):
    monkeypatch.setattr("games.challenges.running.PAR_BOT", "random")
    deal = {"bots": ["random"], "closes_at": from_now(hours=1)}
    challenge = ok(backend.post("/challenges", json=deal), 201)["id"]
    attempt = ok(ada.post(f"/challenges/{challenge}/attempts"), 201)["id"]
    ok(ada.post(f"/games/{attempt}/resign"))
    end()
    [line] = export(backend)

    with later(hours=3):
        run_contests()

    assert {each["id"]: each["challenge"] for each in export(backend, line)}[attempt] == challenge


def test_a_damaged_game_fails_nothing_and_comes_once_it_is_repaired(backend, end):
    damaged, sound = end(), end()
    run_sql(
        "UPDATE games_logentry SET type = 'trade' WHERE type = 'resigned' "
        "AND game_id = (SELECT MIN(id) FROM games_game)"
    )
    [line] = export(backend)
    assert (line["id"], list_ids(backend, line)) == (sound, [])

    run_sql("UPDATE games_logentry SET type = 'resigned' WHERE type = 'trade'")
    backend.read(f"/games/{damaged}")

    assert list_ids(backend, line) == [damaged]


def test_others_get_the_public_games_without_a_script(nobody, backend, ada, stranger, end, app_id):
    ids = [end(), end(visibility="public", setup={"cards": ["grass"]}), end(visibility="public")]
    ok(backend.patch("/players/bob", json={"restricted": True}))
    ok(stranger.patch("/app", json={"public_api": True}))
    visitor = nobody.visiting(app_id)

    assert list_ids(visitor) == list_ids(ada) == ids[2:]
    assert (list_ids(backend), list_ids(stranger)) == (ids, [])
    assert '"bob"' not in visitor.get("/records").text.lower()


def test_it_is_off_without_the_public_api_even_half_way(backend, end):
    for _ in range(3):
        end()
    lines = filter(None, streaming.export_records(find_caller(backend), streaming.RecordsQuery()))
    next(lines)

    ok(backend.patch("/app", json={"public_api": False}))

    assert refusal(backend.get("/records")) == (403, "forbidden")
    with pytest.raises(Problem, match="public_api"):
        list(lines)


@pytest.fixture
def mixed(backend, ada):
    """The lines of a base game, a game with Nomads and a scenario's."""
    with time_machine.travel(datetime(2026, 1, 1, tzinfo=UTC), tick=False):
        backend.start_game("bot:random", "bot:random")
        run_due_work()
    backend.start_game("bot:random", "bot:random", setup=WITH_NOMAD_TILES)
    solution = ok(backend.put(scenarios.PATH, json=scenarios.STEPS), 201)["solution"]
    scenarios.finish(ada, scenarios.start(ada), *solution["actions"])
    return export(backend)


@pytest.mark.slow
def test_every_line_has_the_same_fields_and_times_of_one_length(mixed):
    seen = {}

    def walk(path, value):
        if isinstance(value, dict):
            assert seen.setdefault(path, list(value)) == list(value), path
            for name, part in value.items():
                walk(f"{path}/{name}", part)
        elif isinstance(value, list):
            for part in value:
                walk(path, part)
        elif path.endswith(("_at", "/at")):
            assert len(value) == len("2026-01-01T00:00:00.000000Z")

    walk("", mixed)

    assert {"/log", "/nomads", "/setup/start"} <= seen.keys()
    assert {(line["scenario"], line["stars"]) for line in mixed} == {
        (None, None),
        ("first-steps", 3),
    }


@pytest.mark.slow
def test_a_line_can_be_verified_and_imported_as_it_is(backend, mixed, tmp_path):
    for line in mixed:
        assert verify(tmp_path, json.dumps(line).encode())
        imported = ok(backend.post("/records", json=line), 201)["id"]
        copy, original = (backend.read(f"/games/{each}/record") for each in (imported, line["id"]))
        assert copy["log"] == original["log"]


def test_a_line_names_what_its_game_names(backend, end):
    game = end()
    Game.objects.update(ladder="blitz", season=2, round=3)
    [line], view = export(backend), backend.read(f"/games/{game}")

    names = Occasion.model_fields.keys() - {"finished_at"}
    assert {name: line[name] for name in names} == {name: view[name] for name in names}
    assert line["ladder"] == "blitz"


def test_it_keeps_none_of_its_games_in_memory(backend, end, monkeypatch):
    end()
    monkeypatch.setattr(replays, "remember", lambda *unused: pytest.fail("It was kept."))

    assert len(export(backend)) == 1


def test_a_time_may_have_any_zone_but_needs_one(backend, end):
    end()
    past = (timezone.now() - timedelta(hours=1)).isoformat()

    assert backend.get(f"/records?finished_after={past}").text.count("\n") == 1
    assert pointers(backend.get("/records?finished_after=yesterday")) == ["/finished_after"]


@needs_row_locks
@pytest.mark.django_db(transaction=True)
def test_two_readers_at_once_give_no_two_games_one_time(end, app_id):
    with time_machine.travel(timezone.now(), tick=False):
        for _ in range(4):
            end()
    app = App.objects.get(slug=app_id)

    race(lambda: listing.list_more(app), lambda: listing.list_more(app))

    assert len(set(Game.objects.exclude(listed_at=None).values_list("listed_at"))) == 4
