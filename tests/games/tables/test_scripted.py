"""What a studio tests its client with: a chosen seed, and a clock that expires on demand."""

import json
from datetime import timedelta
from functools import partial
from unittest import mock

import httpx
import pytest
from django.core.management import call_command
from django.utils import timezone

from engine import LocalGame, Refusal
from tests.support.client import get_id, graphql_code, ok, pick_action, pointers, refusal
from tests.support.guides import read_examples
from tests.support.work import check_clocks, later, run_due_work

SEED = "5eed" * 16
SEEDED = {"seed": SEED}
SEATS = [{"player": "ada"}, {"bot": "casual"}]


def finish(player, game):
    ok(player.post(f"{game}/resign"))
    run_due_work()


@pytest.mark.parametrize("more", [{}, {"expansions": ["nomads"]}, {"exclude_goals": ["lords"]}])
def test_a_seed_gives_the_same_game_on_the_server_and_offline(backend, ada, more):
    local = LocalGame(SEATS, more | SEEDED)
    settings = {"expansions": ["nomads"], "exclude_goals": local.view(0)["setup"]["goals"]}
    ok(backend.patch("/app", json=settings))
    game = backend.start_game("ada", "bot:casual", setup=more | {"seed": f" {SEED.upper()}\n"})

    while (view := local.view(0))["turn"]["number"] < 5:
        ok(ada.play(game, pick_action(view)))
        local.play(0, [pick_action(view)])
        run_due_work()
        local.play_bots()
    finish(ada, game)
    local.resign(0)

    record, saved = ada.read(f"{game}/record"), json.loads(local.save())
    assert ada.read(game)["scripted"] is local.view(0)["scripted"] is True
    for part in ("format_version", "seed", "setup", "cards", "nomads", "result"):
        assert record.get(part) == saved.get(part)
    assert [entry["to"] for entry in record["log"]] == [entry["to"] for entry in saved["log"]]


def test_a_chosen_seed_is_hidden_while_its_game_is_played(backend, ada, bob):
    game = backend.start_game("ada", "bob", setup=SEEDED)

    for path in (game, f"{game}/log", "/games", "/events"):
        assert SEED not in json.dumps(ada.read(path))


def test_only_the_app_key_alone_chooses_a_seed_and_never_for_a_rated_game(backend, ada, bob):
    by_player = ada.create_game("ada", "bot:easy", setup=SEEDED)
    rated = backend.create_game("ada", "bob", setup=SEEDED, rated=True, turn_seconds=60)

    assert (refusal(by_player), pointers(by_player)) == ((403, "forbidden"), ["/setup/seed"])
    assert (refusal(rated), pointers(rated)) == ((400, "invalid_request"), ["/rated"])


@pytest.mark.parametrize("contest", ["challenge", "daily", "tournament", "ticket"])
def test_no_contest_or_ticket_takes_a_seed(backend, ada, contest):
    tomorrow = (timezone.now() + timedelta(days=1)).isoformat()
    caller, method, path, make = {
        "challenge": (backend, "POST", "/challenges", {"bots": ["easy"], "closes_at": tomorrow}),
        "daily": (backend, "PATCH", "/app", {"bots": ["easy"]}),
        "tournament": (backend, "POST", "/tournaments", {"name": "Cup", "turn_seconds": 60}),
        "ticket": (ada, "POST", "/tickets", {"seats": 2}),
    }[contest]
    body = make | {"setup": SEEDED}

    answer = caller.request(
        method, path, json={"daily_challenge": body} if contest == "daily" else body
    )

    assert refusal(answer) == (400, "invalid_request")
    assert any(pointer.endswith("/setup") for pointer in pointers(answer))


def test_a_scenario_with_a_seed_deals_the_same_game_offline(backend, ada):
    ok(backend.put("/scenarios/fixed", json={"name": "Fixed", "setup": SEEDED}), 201)

    game = ok(ada.post("/scenarios/fixed/games"), 201)

    local = LocalGame.from_scenario(ada.read("/scenarios/fixed")).view(0)
    assert (game["board"], game["legal"]) == (local["board"], local["legal"])


def test_a_rematch_and_a_retry_draw_a_seed_of_their_own(backend, ada):
    game = backend.start_game("ada", "bot:easy", setup=SEEDED)
    first = ada.read(game)
    finish(ada, game)

    rematch = ok(ada.post(f"{game}/rematch"))
    retry = ok(ada.post(f"{game}/retry", json={"version": first["version"]}), 201)

    assert not rematch["scripted"]
    for later_game in (rematch, retry):
        ok(backend.post(f"/games/{later_game['id']}/abort"))
        record = ada.read(f"/games/{later_game['id']}/record")
        assert (record["seed"] == SEED, "seed" in record["setup"]) == (False, False)


def test_a_record_says_that_its_seed_was_chosen(backend, ada, tmp_path, capsys):
    local = LocalGame(SEATS, SEEDED)
    local.resign(0)
    record = json.loads(local.save())
    (tmp_path / "record.json").write_text(local.save())

    call_command("verify", tmp_path / "record.json")

    assert "The seed was chosen" in capsys.readouterr().out
    assert (record["format_version"], record["setup"]["seed"]) == (4, SEED)
    assert LocalGame.load(local.save()).view(0)["scripted"]
    assert ok(backend.post("/records", json=record), 201)["scripted"]
    for status in (201, 200):
        assert ok(ada.post("/me/games", json={"record": record, "seat": 0}), status)["scripted"]


def test_a_record_with_two_different_seeds_is_false(backend):
    local = LocalGame(SEATS, SEEDED)
    local.resign(0)
    record = json.loads(local.save())
    record["setup"]["seed"] = "0" * 64

    with pytest.raises(Refusal) as caught:
        LocalGame.load(json.dumps(record))

    assert pointers(backend.post("/records", json=record)) == [caught.value.pointer]
    assert caught.value.pointer == "/setup/seed"


@pytest.mark.parametrize("on_timeout", ["bot_turn", "forfeit"])
def test_a_time_out_on_demand_is_like_a_real_one(backend, ada, bob, on_timeout):
    options = {"setup": SEEDED, "turn_seconds": 60, "bank_seconds": 30, "on_timeout": on_timeout}

    def describe(game):
        view, log = backend.read(game), backend.read_all(f"{game}/log")
        banks = [seat["bank_seconds"] for seat in view["seats"]]
        return view["status"], banks, [(e["type"], e["seat"], e["by"], e["to"]) for e in log]

    waited = backend.start_game("ada", "bob", **options)
    with later(seconds=91):
        check_clocks()
        run_due_work()
        real = describe(waited)
    hurried = backend.start_game("ada", "bob", **options)
    ok(backend.post(f"{hurried}/time_out"))
    run_due_work()

    assert describe(hurried) == real
    assert ("timed_out", 0, "system", None) in real[2]


def test_a_repeated_time_out_leaves_the_next_players_clock_running(backend, ada, bob):
    game = backend.start_game("ada", "bob", setup={"cards": ["grass"]}, turn_seconds=60)
    answers = []
    for _ in range(2):
        answers.append(ok(backend.post(f"{game}/time_out", headers={"Idempotency-Key": "once"})))
        run_due_work()

    assert answers[0]["version"] == answers[1]["version"]
    assert bob.read(game)["legal"]


@pytest.mark.parametrize(
    ("seats", "options", "expected"),
    [
        (("ada", "bob"), {"setup": None}, (403, "forbidden")),
        (("ada", "bob"), {"turn_seconds": None}, (403, "forbidden")),
        (("ada", None), {}, (409, "game_not_active")),
        (("bot:easy", "ada"), {}, (409, "not_your_turn")),
    ],
)
def test_a_time_out_needs_a_script_and_a_running_clock(backend, ada, bob, seats, options, expected):
    game = backend.start_game(*seats, **{"setup": SEEDED, "turn_seconds": 60} | options)

    assert refusal(backend.post(f"{game}/time_out")) == expected


def test_graphql_takes_a_seed_and_lets_only_the_app_time_a_player_out(backend, ada, bob):
    create = "mutation ($game: GameInput!) {createGame(input: $game) {id scripted}}"
    time_out = "mutation ($id: ID!) {timeOutGame(gameId: $id) {version}}"
    seats = [{"player": "ada"}, {"player": "bob"}]
    game = backend.query(create, game={"seats": seats, "setup": SEEDED, "turnSeconds": 60})
    path = f"/games/{game['createGame']['id']}"

    assert graphql_code(bob.graphql(time_out, id=get_id(path))) == "forbidden"
    assert refusal(bob.post(f"{path}/time_out")) == (403, "forbidden")
    backend.query(time_out, id=get_id(path))
    assert backend.read_all(f"{path}/log")[-1]["type"] == "timed_out"


def test_the_guide_to_testing_a_client(backend):
    names = {"URL": backend.origin, "KEY": backend.headers["Authorization"].split()[1]}

    with mock.patch("httpx.Client", partial(httpx.Client, transport=backend.transport)):
        exec(*read_examples("client.md", "python"), names)

    assert names["game"]["end_reason"] == "timed_out"
