"""A scenario that is played offline earns what it would on the server."""

import json

import pytest

from engine import LocalGame, Refusal
from games.models import Game
from tests.games.offline.test_offline import START, keep_shared, upload
from tests.support.client import ok, pick_action, pointers, refusal
from tests.support.scenarios import LEVEL, put, start
from tests.support.work import run_due_work

SETUP = LEVEL["setup"]


def play(scenario):
    game = LocalGame.from_scenario(scenario, "ada")
    while (view := game.view(0))["status"] == "active":
        game.play(0, [pick_action(view)])
        game.play_bots()
    return json.loads(game.save())


def read_best(player, slug="a"):
    return player.read(f"/scenarios/{slug}")["best"]


@pytest.mark.parametrize("must_win", [False, True])
def test_a_save_shows_the_servers_score_and_stars_at_every_step(backend, ada, must_win):
    ahead = [{"settlements": []}, {"settlements": ["P9", "E4", "E5", "C4"]}]
    setup = SETUP | {"seed": "5eed" * 16, "start": ahead}
    put(backend, "a", setup=setup, stars=[0, 1, 90], must_win=must_win, hints=False)
    local, game = LocalGame.from_scenario(ada.read("/scenarios/a"), "ada"), start(ada, "a")

    while (view := local.view(0))["status"] == "active":
        assert view["running_result"] == ada.read(game)["running_result"] is not None
        local.play(0, [pick_action(view)]), ok(ada.play(game, pick_action(view)))
        local = LocalGame.load(local.save())
    run_due_work()

    assert (view["scenario"], view["stars"], view["hints"]) == ("a", 0 if must_win else 2, False)
    del view["seats"]  # A device knows no accounts.
    assert keep_shared(ada.read(game), view) == view
    assert ok(upload(ada, json.loads(local.save())), 201)["stars"] == view["stars"]


def test_there_is_no_hint_offline_either():
    game = LocalGame.load(LocalGame.from_scenario({"hints": False}).save())
    with pytest.raises(Refusal) as caught:
        game.hint(0)
    assert caught.value.code == "forbidden"


@pytest.mark.parametrize(
    "setup",
    [
        {},
        {"exclude_goals": ["lords"], "expansions": ["nomads"]},
        SETUP | {"start": START, "cards": ["grass"], "seed": "ab" * 32},
    ],
)
def test_an_upload_earns_its_stars_once_and_unlocks_the_next(backend, ada, setup):
    ok(backend.patch("/app", json={"expansions": ["nomads"], "exclude_goals": ["miners"]}))
    put(backend, "a", setup=setup, stars=[0, 0, 900], turns=2), put(backend, "b", requires=["a"])
    record = play(ada.read("/scenarios/a"))

    game = ok(upload(ada, record), 201)

    assert (record["scenario"], game["scenario"], game["stars"]) == ("a", "a", 2)
    assert read_best(ada) == {"stars": 2, "gold": game["result"]["seats"][0]["gold"]}
    assert not ada.read("/scenarios/b")["locked"]
    ok(backend.put("/scenarios/a", json={"name": "Changed"}))
    assert ok(upload(ada, record)) == game


@pytest.mark.parametrize(
    "change",
    [
        {"turns": 2},
        {"bots": ["random"]},
        {"bots": ["easy", "easy"]},
        {"setup": SETUP | {"cards": ["grass"]}},
        {"setup": SETUP | {"goals": ["lords", "miners", "knights"]}},
        {"setup": SETUP | {"start": START}},
        {"setup": SETUP | {"seed": "ab" * 32}},
        {"setup": {}},
        {"slug": "unknown"},
        {"slug": "hidden"},
    ],
    ids=str,
)
def test_a_game_that_is_not_of_a_published_scenario_is_kept_as_a_plain_one(backend, ada, change):
    scenario, _ = put(backend, "a"), put(backend, "hidden", draft=True)

    game = ok(upload(ada, play(scenario | change)), 201)

    assert (game["scenario"], game["stars"]) == (None, None)
    assert backend.read("/players/ada/export")["scenarios"] == []


def test_the_stars_are_the_servers_whatever_the_record_says(backend, ada):
    record = play(put(backend, "a", stars=[0, 900, 900]) | {"stars": [0, 0, 0]})
    assert ok(upload(ada, record), 201)["stars"] == read_best(ada)["stars"] == 1


@pytest.mark.parametrize("leaver", [0, 1])
def test_a_game_that_any_seat_has_left_earns_nothing(backend, ada, leaver):
    game = LocalGame.from_scenario(put(backend, "a", bots=["easy", "easy"], must_win=True))
    game.resign(leaver)
    while (view := game.view(0))["status"] == "active":
        game.play(0, [pick_action(view)])

    assert view["stars"] == ok(upload(ada, json.loads(game.save())), 201)["stars"] == 0
    assert read_best(ada) is None


def test_a_locked_level_is_refused_until_the_one_before_has_come(backend, ada):
    first, second = play(put(backend, "a")), play(put(backend, "b", requires=["a"]))

    answer = upload(ada, second)

    assert (refusal(answer), answer.json()["params"]) == ((403, "forbidden"), {"requires": ["a"]})
    assert not Game.objects.exists()
    assert [ok(upload(ada, record), 201)["stars"] for record in (first, second)] == [3, 3]


def test_the_same_play_earns_stars_in_each_scenario_that_has_its_deal(backend, ada):
    setup = SETUP | {"seed": "ab" * 32}
    records = [play(put(backend, slug, setup=setup)) for slug in "ab"]

    games = [ok(upload(ada, record), 201) for record in records]

    assert [game["scenario"] for game in games] == ["a", "b"]
    assert [ok(upload(ada, record)) for record in records] == games


def test_the_cap_on_uploads_keeps_nobody_from_earning_stars(backend, ada, settings):
    settings.KINGDOM_MAX_UPLOADS = 2
    plain = [ok(upload(ada, play(LEVEL)), 201) for _ in range(2)]

    levels = [ok(upload(ada, play(put(backend, slug))), 201) for slug in "abc"]

    assert [read_best(ada, slug)["stars"] for slug in "abc"] == [3, 3, 3]
    kept = {game["id"] for game in ada.read_all("/games")}
    assert kept == {game["id"] for game in plain + levels[1:]}


def test_uploaded_scenarios_take_no_room_from_other_uploads(backend, ada, settings):
    settings.KINGDOM_MAX_UPLOADS = 1
    ok(upload(ada, play(put(backend, "a"))), 201)
    assert [upload(ada, play(LEVEL)).status_code for _ in range(2)] == [201, 409]


def test_an_app_can_import_such_a_record_and_a_damaged_one_says_where(backend, ada):
    record = play(put(backend, "a"))
    assert record["format_version"] == 5
    assert ok(backend.post("/records", json=record), 201)["scenario"] is None

    record["scenario_terms"]["stars"] = [3, 2, 1]

    with pytest.raises(Refusal) as caught:
        LocalGame.load(json.dumps(record))
    assert (caught.value.code, caught.value.pointer) == ("invalid_record", "/scenario_terms/stars")
    assert pointers(upload(ada, record)) == ["/record/scenario_terms/stars"]
