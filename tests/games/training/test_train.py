import json

import pytest

from engine.bots.learned.network import Network, Valuer
from engine.bots.learned.prospects import Deal
from engine.bots.search import Effort
from engine.game import apply, start_game, to_entry
from engine.scoring import count_gold
from games.training import saved_games, self_play
from games.training.matches import draw_deal
from games.training.samples import tabulate
from games.training.trainer import fit
from tests.games.training.test_arena import run

pytestmark = [pytest.mark.slow, pytest.mark.ignores_database_url]


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    monkeypatch.setattr(self_play, "_EFFORT", Effort(positions=0, movers=1, plans=2))


def train(folder, *games):
    return run("train", str(folder), "--games", *games, "--workers=1")


def list_positions(game):
    state = start_game(game.deal())
    for action in game.actions:
        if action.type == "end_turn":
            yield state.position
        state = apply(state, to_entry(state.position.seat, action))
    assert state.table.end_reason == "completed"


def test_a_run_that_was_stopped_goes_on_to_the_same_network(tmp_path):
    whole = train(tmp_path / "whole", "2", "2")
    train(tmp_path / "parts", "2")
    [kept] = (tmp_path / "parts").iterdir()
    written = kept.stat().st_mtime_ns

    assert train(tmp_path / "parts", "2", "2") == whole
    assert kept.stat().st_mtime_ns == written


def test_the_network_learns_the_gold_of_whole_games_of_every_kind(tmp_path, monkeypatch):
    monkeypatch.setattr("games.training.trainer._BATCH", 32)
    self_play.play_batch(tmp_path, None, 0, range(20))
    [path] = tmp_path.iterdir()
    games = saved_games.load(path)

    network = Network(json.loads(json.dumps(fit(tabulate(path), 0))))

    assert {game.seats for game in games} == {2, 3, 4, 5}
    assert {game.expansions for game in games} == {(), ("nomads",)}
    missed = to_come = 0
    for game in games:
        goals, (first, *_, last) = game.deal().goals, list_positions(game)
        final, valuer = count_gold(last, goals, 0), Valuer(network, Deal(last.board, goals, 0), 0)
        missed += abs(valuer.expect_gold(first) - final)
        to_come += final - count_gold(first, goals, 0)
    assert missed < to_come / 4


def test_training_and_the_arena_draw_different_deals():
    training = {saved_games.SavedGame(0, number, 2, ()).deal().seed for number in range(50)}

    assert training.isdisjoint(draw_deal("arena", 0, number, 2).seed for number in range(50))
