"""The expansion, through both APIs."""

import json
from copy import deepcopy

import pytest
from django.core.management import call_command

from games.models import Game
from games.play import replays
from tests.support import tasks
from tests.support.client import get_id, ok, pointers, refusal
from tests.support.reference import OWN_NOMADS_GAMES, flatten
from tests.support.work import from_now, match_tickets, play_out, run_contests, run_due_work

NOMADS = {"expansions": ["nomads"]}
SECTIONS = [{"name": name} for name in ("quarry", "caravan", "village", "garden")]
SETUP = NOMADS | {"sections": SECTIONS, "goals": ["ambassadors", "families", "miners"]}
PLAY = """mutation($id: ID!, $actions: [ActionInput!]!) { play(gameId: $id, actions: $actions) {
    seats { goldPaid } legal { type tile from to } walls nomads { hex tile }
    turn { underWay { tile stepsLeft owed } outpostWaiting } } }"""


@pytest.fixture
def opted_in(backend):
    assert ok(backend.patch("/app", json=NOMADS))["expansions"] == ["nomads"]


def play_over_graphql(player, game, action):
    shouted = {name: value.upper() for name, value in action.items()}
    view = player.query(PLAY, id=get_id(game), actions=[shouted])["play"]
    legal = [o | {n: o[n] and o[n].lower() for n in ("type", "tile")} for o in view["legal"]]
    return {"legal": legal, "seats": [{"gold_paid": seat["goldPaid"]} for seat in view["seats"]]}


@pytest.mark.slow
@pytest.mark.parametrize("number", range(3))
def test_a_reference_game_is_played_stored_recorded_and_shown(
    backend, opted_in, support, tmp_path, capsys, number
):
    reference = OWN_NOMADS_GAMES[number]
    names = [f"p{seat}" for seat in range(reference["seats"])]
    players = [backend.add_player(name) for name in names]
    game, view = backend.start_game(*names, setup=reference["setup"], running_scores=True), None
    for step in reference["steps"]:
        player, action = players[step["seat"]], step["action"]
        view = view if view and view["legal"] else player.read(game)
        assert flatten(view["legal"]) == flatten(step["legal"])
        view = (
            play_over_graphql(player, game, action)
            if number == 1
            else ok(player.play(game, action))
        )
        assert [seat["gold_paid"] for seat in view["seats"]] == step["gold_paid"]
    running = backend.read(game)["running_result"]
    run_due_work()
    replays._kept.clear()

    ended, record = backend.read(game), backend.read(f"{game}/record")
    assert [seat["gold"] for seat in running["seats"]] == reference["totals"]
    assert ended["result"] == running == ok(backend.post("/records", json=record), 201)["result"]
    assert record["format_version"] == 2
    paid = [sum(e["gold_paid"] for e in record["log"] if e["seat"] == n) for n in range(len(names))]
    assert paid == [seat["gold_paid"] for seat in ended["seats"]]
    assert ended["walls"] == [
        w for w in ended["walls"] if f'data-wall="{w}"' in backend.get(f"{game}/board.svg").text
    ]
    (tmp_path / "game.json").write_text(json.dumps(record))
    call_command("verify", tmp_path / "game.json")
    assert "nomad tiles" in capsys.readouterr().out
    page = support.get(f"/admin/games/game/{Game.objects.earliest('pk').pk}/change/")
    assert "treasure" in page.text


def test_a_tile_of_several_steps_is_shown_previewed_and_undone(backend, opted_in, ada, bob):
    laid = [{"hex": "C6", "tile": "donation_mountain"}, {"hex": "H6", "tile": "sword"}]
    cards = ["grass", "flower", "grass", "flower"]
    game = backend.start_game("ada", "bob", setup=SETUP | {"nomads": laid, "cards": cards})
    ok(ada.play(game, "C5", "D5", "D6", "end_turn"))
    ok(bob.play(game, "I6", "I7", "J6", "end_turn"))
    donate = {"type": "build", "tile": "donation_mountain", "to": "B3"}

    preview = ok(ada.play(game, donate, preview=True))
    begun = ok(ada.play(game, donate))

    under_way = {"tile": "donation_mountain", "steps_left": 2, "owed": True}
    assert begun["turn"]["under_way"] == preview["turn"]["under_way"] == under_way
    assert begun["seats"][0]["tiles"] == [
        {"tile": "donation_mountain", "hex": "C6", "state": "used"}
    ]
    assert {"hex": "C6", "tile": None} in begun["nomads"]
    assert refusal(ada.play(game, "end_turn")) == (422, "tile_under_way")
    replays._kept.clear()
    assert "under_way" not in ok(ada.play(game, "undo"))["turn"]
    ada.finish_turn(game)
    ok(bob.play(game, {"type": "remove", "tile": "sword", "to": "C5"}, "undo"))
    *_, removal, undoing = bob.read_all(f"{game}/log")
    assert (removal["to"], removal["rival_lost"]) == ("C5", {"seat": 0, "tiles": []})
    assert (undoing["to"], undoing["from"], "rival_lost" in undoing) == ("C5", None, False)


def test_bots_hints_and_reviews_play_it(backend, opted_in, ada):
    game = backend.start_game("ada", "bot:medium", setup=SETUP)
    ada.get(f"{game}/hint")
    tasks.advise("hint")

    hint = ada.read(f"{game}/hint")
    ok(ada.play(game, *hint["actions"]))
    run_due_work()
    ada.finish_turn(game)
    ok(ada.post(f"{game}/resign"))
    run_due_work()
    ada.get(f"{game}/review")
    tasks.advise("review")

    gold = [seat["gold"] for seat in ada.read(game)["result"]["seats"]]
    assert ada.read(f"{game}/review")["turns"][-1]["gold"] == gold
    assert ok(ada.post(f"{game}/rematch"))["setup"]["expansions"] == ["nomads"]


def test_tickets_challenges_and_tournaments_can_ask_for_it(backend, opted_in, ada, bob, cy):
    for player, wanted in ((ada, NOMADS), (cy, {}), (bob, NOMADS)):
        ok(player.post("/tickets", json=wanted), 201)
    deal = {"bots": ["easy"], "closes_at": from_now(hours=1), "setup": SETUP}
    challenge = ok(backend.post("/challenges", json=deal), 201)["id"]
    cup = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": 60, "setup": NOMADS}
    tournament = "/tournaments/" + ok(backend.post("/tournaments", json=cup), 201)["id"]
    attempts = [ok(p.post(f"/challenges/{challenge}/attempts"), 201) for p in (ada, bob)]
    for caller, verb in ((ada, "join"), (bob, "join"), (backend, "start")):
        ok(caller.post(f"{tournament}/{verb}"))

    match_tickets()
    run_contests()

    assert [game["setup"]["expansions"] for game in bob.read_all("/games")] == [["nomads"]] * 3
    assert attempts[0]["nomads"] == attempts[1]["nomads"]
    assert play_out(ada, f"/games/{attempts[0]['id']}")["status"] == "finished"
    assert cy.read_all("/games") == []


def test_an_app_that_has_not_opted_in_meets_nothing_of_it(backend, ada, bob, game):
    ada.finish_turn(game)
    ok(bob.post(f"{game}/resign"))
    run_due_work()
    paths = [
        "/rules",
        "/games",
        "/events",
        *(game + p for p in ("", "/log", "/record", "/board.svg")),
    ]
    answers = [
        *map(backend.get, paths),
        ada.post("/tickets"),
        ada.play(game, {"type": "x", "tile": "x"}),
    ]

    seen = " ".join(answer.text for answer in answers).lower()

    words = (
        "nomad",
        "expansion",
        "wall",
        "gold_paid",
        "garden",
        "donation",
        "treasure",
        "families",
    )
    assert [word for word in words if word in seen] == []
    assert backend.read(f"{game}/record")["format_version"] == 1


@pytest.mark.parametrize(
    ("path", "body", "pointer"),
    [
        ("/games", {"seats": [{}, {}], "setup": NOMADS}, "/setup/expansions"),
        ("/tickets", NOMADS, "/expansions"),
        (
            "/challenges",
            {"bots": ["easy"], "closes_at": "2999-01-01T00:00:00Z", "setup": NOMADS},
            "/setup/expansions",
        ),
        (
            "/tournaments",
            {"name": "C", "seats": 2, "rounds": 1, "turn_seconds": 9, "setup": NOMADS},
            "/setup/expansions",
        ),
        ("/score", {"board": ["N" * 20] * 20, "goals": [], "settlements": [[]]}, "/board"),
    ],
)
def test_nor_can_it_ask_for_it(backend, ada, path, body, pointer):
    response = (ada if path == "/tickets" else backend).post(path, json=body)

    assert (pointers(response), "opted in" in response.text) == ([pointer], True)


@pytest.mark.parametrize(
    ("setup", "pointer", "cause"),
    [
        ({"sections": SECTIONS}, "/setup/sections/0", "needs the expansion nomads"),
        ({"exclude_goals": ["families"]}, "/setup/exclude_goals/0", "needs the expansion nomads"),
        (
            NOMADS | {"nomads": [{"hex": "C6", "tile": "sword"}]},
            "/setup/nomads",
            "given `sections`",
        ),
        (SETUP | {"nomads": [{"hex": "A1", "tile": "sword"}]}, "/setup/nomads/0/hex", "has N4, C6"),
        (
            SETUP | {"nomads": [{"hex": "C6", "tile": "farm"}]},
            "/setup/nomads/0/tile",
            "no nomad tile",
        ),
    ],
)
def test_a_set_up_that_does_not_hold_says_why(backend, opted_in, setup, pointer, cause):
    response = backend.create_game(None, None, setup=setup)

    assert (pointers(response)[0], cause in response.json()["detail"]) == (pointer, True)


def test_fixed_tiles_are_the_apps_to_give_and_are_not_rated(backend, opted_in, ada):
    setup = SETUP | {"nomads": [{"hex": "C6", "tile": "sword"}]}

    assert refusal(ada.create_game("ada", None, setup=setup)) == (403, "forbidden")
    assert pointers(backend.create_game(None, None, setup=setup, rated=True, turn_seconds=9)) == [
        "/rated"
    ]


def test_a_record_is_checked_for_its_tiles_and_gold(backend, stranger, opted_in, ada, bob):
    game = backend.start_game("ada", "bob", setup=SETUP)
    ada.finish_turn(game)
    ok(backend.post(f"{game}/abort"))
    record = backend.read(f"{game}/record")
    forgeries = {
        "/nomads": lambda false: false["nomads"].reverse(),
        "/log/3": lambda false: false["log"][3].update(gold_paid=9),
        "/log/4": lambda false: false["log"][4].pop("gold_paid"),
        "/format_version": lambda false: false.update(format_version=1),
    }

    for pointer, forge in forgeries.items():
        forge(false := deepcopy(record))
        assert pointers(backend.post("/records", json=false)) == [pointer]
    assert pointers(stranger.post("/records", json=record)) == ["/setup/expansions"]


def test_a_position_with_nomad_spaces_is_scored(backend, opted_in):
    position = {
        "sections": SECTIONS,
        "goals": ["workers", "miners"],
        "settlements": [["C5", "B3", "A3"]],
    }

    [sheet] = ok(backend.post("/score", json=position))["seats"]

    gold = {line["goal"]: line["gold"] for line in sheet["lines"]}
    assert gold == {"workers": 1, "miners": 1, "castles": 0, "treasure": 0}
    assert pointers(backend.post("/score", json=position | {"goals": ["families"]})) == ["/goals/0"]


@pytest.mark.parametrize(
    ("language", "title"), [("en", "Donation: Water"), ("de", "Schenkung: Wasser")]
)
def test_the_catalogue_lists_its_parts(backend, opted_in, language, title):
    rules = ok(backend.get("/rules", headers={"Accept-Language": language}))

    added = {
        part: [e for e in rules[part] if "expansion" in e]
        for part in ("terrains", "sections", "tiles", "goals")
    }
    assert list(map(len, added.values())) == [1, 4, 15, 3]
    assert title in [tile["title"] for tile in added["tiles"]]
    ratings = [bot["rating"] for bot in rules["bots"]]
    assert (ratings == sorted(ratings), ratings[1]) == (True, 1000)
