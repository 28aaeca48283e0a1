"""`LocalGame` beside the server."""

import json
import subprocess
import sys
from datetime import datetime, timedelta
from random import Random
from unittest import mock

import pytest
from django.utils import timezone

from engine import LocalGame, Refusal
from engine.sections import NOMADS_SECTIONS
from games.models import Game
from tests.support.client import ok, pick_action, pointers, refusal
from tests.support.guides import read_examples
from tests.support.work import run_due_work

START = [{"settlements": ["L16"], "tiles": ["farm"], "supply": 9}, {"settlements": ["E4"]}]


def keep_shared(served, local):
    """Of the server's answer, the fields that a local view has too."""
    if isinstance(local, dict) and isinstance(served, dict):
        return {name: keep_shared(served.get(name, "missing"), local[name]) for name in local}
    if isinstance(local, list) and isinstance(served, list) and len(local) == len(served):
        return [keep_shared(*pair) for pair in zip(served, local, strict=True)]
    return served


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "setup"),
    list(enumerate([{}, {"expansions": ["nomads"]}, {"preset": "first_game", "start": START}])),
)
def test_views_and_refusals_are_the_servers_at_every_step(backend, number, setup):
    ok(backend.patch("/app", json={"expansions": ["nomads"]}))
    players, chance = [backend.add_player(name) for name in "AB"], Random(number)
    with mock.patch("secrets.token_bytes", return_value=chance.randbytes(32)):
        local = LocalGame([{"player": "A"}, {"player": "B"}], setup)
        game = backend.start_game("A", "B", setup=setup)
    while turn := local.view()["turn"]:
        seat, other = turn["seat"], chance.randrange(2)
        option = chance.choice(local.view(seat)["legal"])
        targets = ["K7", "D4"] if chance.random() < 0.1 and option["to"] else option["to"]
        action = option | {"to": chance.choice(targets or [None])}
        answer = players[seat].play(game, action).json()
        try:
            view = local.play(seat, [action])
        except Refusal as refused:
            assert (refused.code, refused.detail) == (answer["code"], answer["detail"])  # noqa: PT017
            continue
        if view["turn"]:
            assert keep_shared(answer, view) == view
            assert {
                name: answer[name] for name in ("board", "setup", "turn", "legal")
            }.items() <= view.items()
    run_due_work()
    assert keep_shared(players[other].read(game), local.view(other)) == local.view(other)
    assert local.view()["result"]


NOMADS = {"expansions": ["nomads"]}
NOMADS_BOARD = NOMADS | {"sections": [{"name": name} for name in NOMADS_SECTIONS]}
GOALS = ["lords", "miners", "knights"]


def deal_locally(setup):
    """The same seed each time, so that a drawn board has the same nomad spaces."""
    with mock.patch("secrets.token_bytes", return_value=bytes(32)):
        return LocalGame([{"player": "a"}, {"player": "b"}], setup)


def lay_sword(setup, copies=1, **more):
    space = json.loads(deal_locally(setup).save())["nomads"][0]["hex"]
    return setup | {"nomads": [{"hex": space, "tile": "sword", **more}] * copies}


@pytest.mark.parametrize(
    ("setup", "pointer"),
    [
        ([], "/setup"),
        ({"expansions": ["nomads", "Nomads"]}, "/setup/expansions"),
        ({"exclude_goals": ["lords", "lords"]}, "/setup/exclude_goals"),
        ({"goals": GOALS, "exclude_goals": ["lords"]}, "/setup/exclude_goals"),
        ({"goals": GOALS, "exclude_goals": ["families"]}, "/setup/exclude_goals/0"),
        ({"preset": "first_game", "exclude_goals": ["knights"]}, "/setup/exclude_goals"),
        ({"preset": "first_game", "exclude_goals": "lords"}, "/setup/exclude_goals"),
        (lay_sword(NOMADS), "/setup/nomads"),
        (lay_sword(NOMADS_BOARD, copies=2), "/setup/nomads"),
        (lay_sword(NOMADS_BOARD, rotated=True), "/setup/nomads/0/rotated"),
    ],
)
def test_a_set_up_that_the_server_refuses_is_refused_offline(backend, setup, pointer):
    ok(backend.patch("/app", json=NOMADS))
    answer = backend.post("/games", json={"seats": [{"bot": "easy"}] * 2, "setup": setup})
    assert refusal(answer) == (400, "invalid_request")
    assert pointers(answer)[0].startswith("/setup")

    with pytest.raises(Refusal) as caught:
        deal_locally(setup)

    assert (caught.value.code, caught.value.pointer) == ("invalid_request", pointer)


@pytest.mark.parametrize("setup", [{"goals": GOALS}, {"preset": "first_game"}])
def test_a_chosen_goal_card_is_played_although_the_app_excludes_it(backend, setup):
    ok(backend.patch("/app", json={"exclude_goals": ["knights"]}))
    game = backend.start_game("bot:easy", "bot:easy", setup=setup)
    assert backend.read(game)["setup"]["goals"] == deal_locally(setup).view()["setup"]["goals"]


@pytest.fixture
def record():
    game = LocalGame(
        [{"player": "Zoe"}, {"bot": "casual"}], {"preset": "first_game", "start": START}
    )
    while (view := game.view(0))["status"] == "active":
        game.play(0, [pick_action(view)])
        game.play_bots()
    return json.loads(game.save())


def upload(player, record, seat=0):
    return player.post("/me/games", json={"record": record, "seat": seat})


def test_an_upload_is_stored_once_is_private_and_counts_for_nothing(backend, ada, bob, record):
    record["options"] = {"rated": True, "visibility": "public"}
    game = ok(upload(ada, record), 201)
    assert ok(upload(ada, record)) == game
    assert (game["imported"], game["rated"], game["my_seat"]) == (True, False, 0)
    assert (game["result"], game["seats"][0]["player"]["id"]) == (record["result"], "ada")
    assert [listed["id"] for listed in ada.read("/games")["results"]] == [game["id"]]
    assert refusal(bob.get(f"/games/{game['id']}")) == (404, "not_found")
    assert ada.read("/players/ada/stats")["games"] == 0
    assert LocalGame.load(ada.get(f"/games/{game['id']}/record").text).view()["result"]


def list_times(record):
    times = [record["created_at"], *(entry["at"] for entry in record["log"])]
    return [datetime.fromisoformat(time) for time in times]


def set_clock(record, first, last):
    record["created_at"] = first
    for entry in record["log"]:
        entry["at"] = first if entry["version"] < 5 else last


@pytest.mark.parametrize(
    ("first", "last"),
    [(-21_000, -21_000), (-3000, -3000), (0.1, 0.1), (30, 30), (90_000, 90_000), (-1, 9), (-1, -2)],
)
def test_a_game_from_a_wrong_clock_is_dated_at_its_upload(ada, record, first, last):
    before = timezone.now()
    set_clock(record, *((before + timedelta(days)).isoformat() for days in (first, last)))

    game = ok(upload(ada, record), 201)

    times = list_times(ada.read(f"/games/{game['id']}/record"))
    assert before <= min(times) <= max(times) <= timezone.now()
    assert ok(upload(ada, record)) == game


def test_a_game_from_a_right_clock_keeps_its_times(ada, record):
    set_clock(record, *((timezone.now() - timedelta(days)).isoformat() for days in (40, 2)))

    game = ok(upload(ada, record), 201)

    assert list_times(ada.read(f"/games/{game['id']}/record")) == list_times(record)


def test_an_upload_cannot_be_repeated_for_another_seat(ada):
    game = LocalGame([{"player": "a"}, {"player": "b"}])
    game.resign(0)
    record = json.loads(game.save())
    ok(upload(ada, record, seat=1), 201)

    other = upload(ada, record, seat=0)

    assert (refusal(other), pointers(other)) == ((400, "invalid_request"), ["/seat"])
    assert "seat 1" in other.json()["detail"]
    assert ok(upload(ada, record, seat=1))["my_seat"] == 1


def test_a_save_of_five_seats_fits_in_a_players_data(ada):
    with mock.patch("secrets.token_bytes", return_value=bytes(32)):
        game = LocalGame([{"player": "a"}, *[{"bot": "easy"}] * 4])
    while (view := game.view(0))["status"] == "active":
        game.play(0, [pick_action(view)])
        game.play_bots()
    saved = json.loads(game.save())

    stored = ok(ada.put("/me/data/save", json={"value": saved}), 201)["value"]

    assert LocalGame.load(json.dumps(stored)).view(0) == view


def test_a_false_record_or_a_bots_seat_is_refused(ada, record):
    assert pointers(upload(ada, record, seat=1)) == ["/seat"]
    unfinished = json.loads(LocalGame([{"player": "a"}, {"bot": "easy"}]).save())
    moved = record | {"setup": record["setup"] | {"start": record["setup"]["start"][::-1]}}
    richer = json.loads(json.dumps(record))
    richer["result"]["seats"][0]["gold"] += 1
    for false, place in ((richer, "result"), (moved, "log"), (unfinished, "status")):
        answer = upload(ada, false)
        assert refusal(answer) == (422, "invalid_record")
        assert pointers(answer)[0].startswith(f"/record/{place}")
    assert not Game.objects.exists()


def test_an_unfinished_save_is_refused_as_that(ada):
    save = json.loads(LocalGame([{"player": "a"}, {"bot": "easy"}]).save())

    assert upload(ada, save).json()["detail"] == "This is the save of a game that has not ended."


def test_uploads_are_capped_exported_and_erased(backend, ada, record, settings):
    settings.KINGDOM_MAX_UPLOADS, other = 1, LocalGame([{"player": "a"}, {"bot": "easy"}])
    other.resign(0)
    ok(upload(ada, record), 201), ok(upload(ada, record))
    assert refusal(upload(ada, json.loads(other.save()))) == (409, "quota_reached")
    assert [seat["uploaded"] for seat in backend.read("/players/ada/export")["seats"]] == [True]
    ok(backend.delete("/players/ada"), 204)
    assert not Game.objects.exists()


def test_the_guides_program_runs_with_nothing_but_the_archive(nobody, ada, tmp_path):
    archive = nobody.get(f"{nobody.origin}/api/engine.zip")
    again = nobody.get(archive.url, headers={"If-None-Match": archive.headers["ETag"]})
    assert again.status_code == 304
    (tmp_path / "engine.zip").write_bytes(archive.content)
    program = read_examples("offline.md", "python")[0] + "print(record)"
    # With -S, Python sees no installed package.
    done = subprocess.run(
        [sys.executable, "-S", "-c", program],
        env={"PYTHONPATH": "engine.zip"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith("builds_left Build 2 more")
    ok(upload(ada, json.loads(done.stdout.splitlines()[-1])), 201)
