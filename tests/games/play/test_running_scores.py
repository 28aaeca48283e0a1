"""A client keeps the score up to date from the log alone, in a game of any origin."""

import pytest

from tests.games.ladders.test_ladders import BLITZ, LADDER, match
from tests.support.client import get_id, ok, refusal
from tests.support.work import match_tickets, play_out, run_contests, run_due_work


def read_gold(result):
    return [seat["gold"] for seat in result["seats"]]


@pytest.mark.slow
@pytest.mark.parametrize("expansions", [[], ["nomads"]])
def test_an_entry_has_gold_just_if_it_changed_the_score(backend, ada, expansions):
    ok(backend.patch("/app", json={"expansions": ["nomads"]}))
    setup = {"goals": ["lords", "knights", "hermits"], "expansions": expansions}
    game = backend.start_game("ada", "bot:random", running_scores=True, setup=setup)
    ok(ada.play(game, ada.read(game)["legal"][0]["to"][0], "undo"))
    play_out(ada, game)

    gold = [0, 0]
    for entry in ada.read_all(f"{game}/log", after=3, limit=7):
        view = ada.read(game, version=entry["version"])
        earlier, gold = gold, read_gold(view["running_result"] or view["result"])
        assert entry.get("gold") == (gold if gold != earlier else None)


def test_a_game_without_them_is_never_scored_for_its_log(ada, game, monkeypatch):
    monkeypatch.setattr("games.play.entries.score_game", None)

    ada.finish_turn(game)

    assert not any("gold" in entry for entry in ada.read_all(f"{game}/log"))


def test_graphql_has_the_gold_and_a_record_keeps_its_form(backend, ada, bob):
    setup = {"goals": ["knights", "hermits", "citizens"]}
    game = backend.start_game("ada", "bob", running_scores=True, setup=setup)
    ok(ada.play(game, ada.read(game)["legal"][0]["to"][0]))
    gold = read_gold(ada.read(game)["running_result"])
    ok(ada.post(f"{game}/resign"))
    run_due_work()

    query = "query($id: ID!) { log(gameId: $id, afterVersion: 3) { edges { node { gold } } } }"
    edges = ada.query(query, id=get_id(game))["log"]["edges"]

    assert [edge["node"]["gold"] for edge in edges] == [gold, None, None]
    assert not any("gold" in entry for entry in ada.read(f"{game}/record")["log"])


@pytest.mark.parametrize("wishes", [(False, False), (True, False), (False, True)])
def test_a_tickets_wish_is_met_and_splits_no_pool(backend, ada, bob, wishes):
    for name, wish in zip(("ada", "bob"), wishes, strict=True):
        asked = {"turn_seconds": 60, "running_scores": wish}
        ticket = ok(backend.with_token(name).post("/tickets", json=asked), 201)
        assert ticket["running_scores"] is wish

    match_tickets()

    [game] = ada.read_all("/games")
    assert (game["running_scores"], game["rated"]) == (any(wishes), True)


def test_a_ladder_decides_for_its_games(backend, ada, bob):
    assert ok(backend.put(LADDER, json=BLITZ | {"running_scores": True}), 201)["running_scores"]

    assert ada.read(match(ada, bob))["running_result"]

    asked = ada.post("/tickets", json={"ladder": "blitz", "running_scores": True})
    assert refusal(asked) == (400, "invalid_request")


def test_a_tournament_decides_for_its_games(backend, ada, bob):
    cup = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": 60, "running_scores": True}
    cup = ok(backend.post("/tournaments", json=cup), 201)
    for caller, step in ((ada, "join"), (bob, "join"), (backend, "start")):
        ok(caller.post(f"/tournaments/{cup['id']}/{step}"))

    run_contests()

    assert cup["running_scores"]
    assert [game["running_scores"] for game in ada.read_all("/games")] == [True]
