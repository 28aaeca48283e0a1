"""Null in a PATCH is a field left out, unless it comes from the answer of `GET /app`."""

import pytest

from games.accounts.shapes.apps import AppSettingsInput
from tests.support.client import ok

SETTINGS = AppSettingsInput.model_fields
PROFILE = {"avatar": "fox", "country": "DE"}
SWITCHED_ON = {"keep_games_days": 7, "daily_challenge": {}}


def test_an_earlier_answer_switches_off_what_was_switched_on_since(backend):
    earlier = backend.read("/app")
    assert {name for name in SETTINGS if earlier[name] is None} == SWITCHED_ON.keys()
    ok(backend.patch("/app", json=SWITCHED_ON))

    assert ok(backend.patch("/app", json={name: earlier[name] for name in SETTINGS})) == earlier


def test_a_client_that_writes_null_for_all_that_it_leaves_out_switches_nothing_off(backend):
    before = ok(backend.patch("/app", json=SWITCHED_ON))
    unset = dict.fromkeys(SETTINGS)

    assert ok(backend.patch("/app", json=unset | {"chat": "text"})) == before | {"chat": "text"}
    assert ok(backend.patch("/app", json={"keep_games_days": ""}))["keep_games_days"] == 7


def test_graphql_tells_null_from_left_out_too(backend):
    ok(backend.patch("/app", json=SWITCHED_ON))

    backend.query("mutation { changeApp(input: {keepGamesDays: null}) { id } }")

    settings = backend.read("/app")
    assert settings["keep_games_days"] is None
    assert settings["daily_challenge"] is not None


@pytest.mark.parametrize(
    ("path", "stored"),
    [
        ("/me", PROFILE),
        ("/players/ada", PROFILE | {"birth_date": "1990-12-31"}),
        ("/players/ada", {"birth_date": "2020-01-01"}),
        ("{game}", {"metadata": {"league": "spring"}}),
        ("/webhooks/{webhook}", {"events": ["game.finished"]}),
    ],
    ids=["me", "adult", "child", "game", "webhook"],
)
def test_null_removes_nothing_anywhere_else(backend, game, sign_up, path, stored):
    webhook = ok(backend.post("/webhooks", json={"url": "https://hooks.invalid/"}), 201)
    path = path.format(game=game, webhook=webhook["id"])
    caller = sign_up() if path == "/me" else backend
    ok(caller.patch(path, json=stored))

    answer = ok(caller.patch(path, json=dict.fromkeys(stored)))

    assert {name: answer[name] for name in stored} == stored
