from collections import Counter

import pytest

from tests.e2e.racing import race

SETUP = {"preset": "first_game", "cards": ["grass"]}


@pytest.fixture
def table(backend, add_player):
    name, player = add_player()
    return player, backend.start_game(name, "bot:easy", setup=SETUP)


def test_of_twenty_requests_at_one_version_one_is_accepted(table):
    player, game = table
    hexes = player.read(game)["legal"][0]["to"]

    responses = race(lambda number: player.play(game, hexes[number], version=3))

    assert Counter(r.json().get("code") for r in responses) == {None: 1, "stale_version": 19}
    assert player.read(game)["seats"][0]["supply"] == 39


def test_twenty_requests_with_one_key_get_the_same_answer_and_build_once(table):
    player, game = table

    responses = race(lambda _: player.play(game, "E4", version=3, key="once"))

    assert {(r.status_code, r.text) for r in responses} == {(200, player.get(game).text)}
    assert player.read(game)["seats"][0]["settlements"] == ["E4"]


def test_twenty_creates_with_one_key_make_one_game(add_player):
    name, player = add_player()
    body = {"seats": [{"player": name}, {}]}

    responses = race(
        lambda _: player.post("/games", json=body, headers={"Idempotency-Key": "once"})
    )

    [game] = player.read("/games")["results"]
    assert {(r.status_code, r.json()["id"]) for r in responses} == {(201, game["id"])}


def test_twenty_puts_of_one_player_create_it_once(backend):
    responses = race(lambda _: backend.put("/players/raced", json={"name": "Raced"}))

    assert Counter(r.status_code for r in responses) == {201: 1, 200: 19}
