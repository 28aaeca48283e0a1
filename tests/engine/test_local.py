import json
from random import Random

import pytest

from engine import LocalGame, Refusal

PAIR = [{"player": "ada"}, {"player": "bob"}]
GRASS = {"preset": "first_game", "cards": ["grass", "desert"]}


def build(*names):
    return [{"type": "build", "to": name} for name in names]


def start_with(*seats, **more):
    return LocalGame(PAIR, GRASS | {"start": list(seats)} | more)


def refuse(call, *arguments):
    with pytest.raises(Refusal) as caught:
        call(*arguments)
    return caught.value


def test_a_refused_batch_has_rests_code_and_changes_nothing():
    game = LocalGame(PAIR, GRASS)
    before = game.save()
    assert refuse(game.play, 0, build("E4", "A7")).code == "wrong_terrain"
    assert refuse(game.play, 1, build("E4")).code == "not_your_turn"
    assert game.save() == before


@pytest.mark.parametrize(
    ("seats", "setup", "pointer"),
    [
        (PAIR[:1], None, "/seats"),
        ([{}, {"bot": "easy"}], None, "/seats/0"),
        ([{"player": "a"}, {"bot": "genius"}], None, "/seats/1/bot"),
        (PAIR, {"presett": "first_game"}, "/setup/presett"),
        (PAIR, {"goals": ["lords", "lords", "miners"]}, "/setup/goals"),
        (PAIR, {"goals": ["lords", "families", "miners"]}, "/setup/goals/1"),
        (PAIR, {"start": [{}, {}]}, "/setup/start"),
        (PAIR, GRASS | {"start": [{}]}, "/setup/start"),
        (PAIR, GRASS | {"start": [{"supply": 0}, {}]}, "/setup/start/0/supply"),
    ],
)
def test_bad_input_is_refused_at_its_place(seats, setup, pointer):
    refusal = refuse(LocalGame, seats, setup)
    assert (refusal.code, refusal.pointer) == ("invalid_request", pointer)


@pytest.mark.parametrize(
    ("seats", "name"),
    [
        ([{"settlements": ["D1"]}, {}], "D1"),
        ([{"settlements": ["E4"]}, {"settlements": ["e4"]}], "E4"),
        ([{"settlements": ["E4"], "tiles": [{"hex": "M16"}]}, {}], "M16"),
        ([{"settlements": ["L16"], "tiles": [{"tile": "oasis", "hex": "M16"}]}, {}], "M16"),
        ([{"settlements": ["L16"], "tiles": [{"hex": "M16"}] * 2}, {}], "M16"),
        ([{"settlements": [at], "tiles": [{"hex": "M16"}]} for at in ("L16", "N16", "M15")], "M16"),
    ],
)
def test_an_impossible_position_names_its_hex(seats, name):
    refusal = refuse(LocalGame, [{"bot": "easy"}] * len(seats), GRASS | {"start": seats})
    assert refusal.params["hex"] == name
    assert name in refusal.detail


def test_a_position_gives_ready_tiles_and_a_short_supply_ends_the_game():
    game = start_with({"settlements": ["L16"], "tiles": ["farm"], "supply": 2}, {})
    view = game.view(0)
    assert view["seats"][0]["tiles"] == [{"tile": "farm", "hex": "M16", "state": "ready"}]
    assert (view["seats"][0]["supply"], view["turn"]["builds_left"]) == (2, 2)

    view = game.play(0, build("K16", "K17"))
    assert ([o["type"] for o in view["legal"]], view["turn"]["last_round"]) == (
        ["end_turn", "undo"],
        True,
    )
    game.play(0, [{"type": "end_turn"}])
    assert game.play(1, [*build("A7", "A8", "A9"), {"type": "end_turn"}])["status"] == "finished"


def test_a_first_card_that_has_no_room_is_replaced():
    grass = LocalGame(PAIR, GRASS).view(0)["legal"][0]["to"]
    start = [{"settlements": grass[:39]}, {"settlements": grass[39:]}]
    game = LocalGame(PAIR, GRASS | {"cards": ["grass", "desert", "canyon"], "start": start})
    assert game.view(0)["turn"]["terrain"] == "canyon"
    assert json.loads(game.save())["cards"] == ["grass", "desert", "canyon"]


def test_a_scenario_is_scored_when_the_player_has_had_their_turns():
    game = LocalGame.from_scenario({"bots": ["easy", "casual"], "turns": 2, "setup": GRASS})
    while game.view(0)["status"] == "active":
        game.play(0, game.hint(0)["actions"])
        game.play_bots()
    turns = [entry["seat"] for entry in game.log() if entry["type"] == "end_turn"]
    assert (turns, json.loads(game.save())["format_version"]) == ([0, 1, 2, 0], 3)


@pytest.mark.parametrize("setup", ["first_game", ["first_game"], [], 1])
def test_a_scenarios_set_up_must_be_an_object(setup):
    refusal = refuse(LocalGame.from_scenario, {"bots": ["easy"], "setup": setup})
    assert (refusal.code, refusal.pointer) == ("invalid_request", "/setup")


@pytest.mark.parametrize("value", [None, "one", [], {}, 0.5])
def test_an_argument_of_the_wrong_type_is_refused(value):
    assert refuse(LocalGame(PAIR).log, value).pointer == "/after"
    assert refuse(LocalGame.load, value).code == "invalid_record"


def test_a_seat_may_be_a_whole_float_as_other_languages_send_it():
    game = LocalGame(PAIR, GRASS)
    assert game.hint(0.0) == game.hint(0)
    assert game.play(0.0, build("E4")) == LocalGame.load(game.save()).view(0)


def test_a_bot_takes_a_leavers_seat_and_nobody_can_play_for_it():
    game = LocalGame([*PAIR, {"player": "cy"}], GRASS)
    game.resign(0)
    assert (game.view(0)["legal"], refuse(game.play, 0, build("E4")).code) == ([], "not_your_turn")
    game.play_bots()
    assert game.view(None)["turn"]["seat"] == 1


@pytest.mark.parametrize(
    "encode", [str, lambda text: f"\ufeff{text}\r\n", lambda t: t.encode("utf-16")]
)
def test_a_save_loads_as_it_was(encode):
    game = LocalGame(PAIR, GRASS)
    game.play(0, build("E4"))
    loaded = LocalGame.load(encode(game.save()))
    assert (loaded.view(0), loaded.save()) == (game.view(0), game.save())


def test_a_damaged_save_says_where():
    game = LocalGame(PAIR, GRASS)
    game.play(0, build("E4"))
    refusal = refuse(LocalGame.load, game.save().replace('"E4"', '"A7"'))
    assert (refusal.code, refusal.pointer) == ("invalid_record", "/log/3")
    assert "line 1 column" in refuse(LocalGame.load, game.save()[:-9]).detail


def test_no_damage_to_a_save_raises_anything_but_a_refusal():
    game, chance = start_with({"settlements": ["L16"], "tiles": ["farm"]}, {}), Random(1)
    game.play(0, build("K16"))
    refused = 0
    for _ in range(1000):
        parent = record = json.loads(game.save())
        while True:
            key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not (isinstance(parent[key], dict | list) and parent[key] and chance.random() < 0.7):
                break
            parent = parent[key]
        parent[key] = chance.choice([None, "", "x", -1, 1, 1.5, True, [], [[]], {}, {"a": 1}])
        try:
            LocalGame.load(json.dumps(record)).view(0)
        except Refusal:
            refused += 1
    assert refused > 500
