"""Who gets the record of a game with scripted cards. docs/records.md states the rule."""

import json

import pytest

from engine import LocalGame
from tests.support.client import ok, refusal
from tests.support.work import run_due_work

SCRIPT = {"preset": "first_game", "cards": ["grass", "desert"]}


@pytest.fixture
def record():
    game = LocalGame([{"player": "ada"}, {"bot": "easy"}], SCRIPT)
    game.resign(0)
    return json.loads(game.save())


def resign(player, game):
    ok(player.post(f"{game}/resign"))
    run_due_work()
    return game


def test_a_script_that_the_app_created_or_imported_is_its_secret(backend, ada, record):
    created = resign(ada, backend.start_game("ada", "bot:easy", setup=SCRIPT))
    record["options"] = {"visibility": "public"}
    imported = f"/games/{ok(backend.post('/records', json=record), 201)['id']}"

    for game in (created, imported):
        assert refusal(ada.get(f"{game}/record")) == (403, "forbidden")
        assert backend.read(f"{game}/record")["setup"]["cards"] == SCRIPT["cards"]


def test_a_guest_gets_the_records_of_a_scenario_a_retry_and_an_upload(backend, sign_up, record):
    guest = sign_up()
    ok(backend.put("/scenarios/lesson", json={"name": "Lesson", "setup": SCRIPT}), 201)
    lesson = ok(guest.post("/scenarios/lesson/games"), 201)
    path = resign(guest, f"/games/{lesson['id']}")
    retry = ok(guest.post(f"{path}/retry", json={"version": lesson["version"]}), 201)
    resign(guest, f"/games/{retry['id']}")
    upload = ok(guest.post("/me/games", json={"record": record, "seat": 0}), 201)

    assert guest.read("/scenarios/lesson")["setup"]["cards"] == SCRIPT["cards"]
    for game in (lesson, retry, upload):
        assert guest.read(f"/games/{game['id']}/record")["setup"]["cards"][0] == "grass"
