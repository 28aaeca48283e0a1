from random import Random
from statistics import fmean

import pytest

from engine.bots import BOTS, BotLevel, play_turn
from engine.bots.planner import Planner, Strength
from engine.bots.pruning import Pruner
from engine.bots.search import Effort
from engine.game import play, start_game
from engine.hexes import BY_NAME, NOWHERE
from engine.names import Tile
from engine.view import look
from games.training.matches import draw_deal
from tests.engine.helpers import hexes

ROW = [f"{column}1" for column in "ABCDEFGHIJKLMNOP"]


def test_a_poor_action_is_tried_again_only_if_its_hex_is_stirred():
    pruner, everywhere = Pruner(), {None: hexes(" ".join([*ROW, "A5"]))}
    pruner.remember({(None, None, BY_NAME[name]): -place for place, name in enumerate(ROW)})

    kept = pruner.narrow(None, everywhere, stirred=hexes("P1"))[None]

    assert kept & hexes("A1 O1 P1 A5") == hexes("A1 P1 A5")
    assert pruner.narrow(Tile.FARM, everywhere, NOWHERE) == everywhere


def test_the_best_actions_that_are_still_legal_take_the_place_of_those_that_are_not():
    pruner, origin = Pruner(), BY_NAME["A5"]
    pruner.remember({(Tile.BARN, origin, BY_NAME[n]): -place for place, n in enumerate(ROW)})

    kept = pruner.narrow(Tile.BARN, {origin: hexes(" ".join(ROW[8:]))}, NOWHERE)[origin]

    assert kept & hexes("A1 I1 P1") == hexes("I1")


@pytest.mark.slow
@pytest.mark.parametrize("expansions", [(), ("nomads",)])
def test_pruning_finds_better_plans_on_one_budget_and_appraises_them_truly(expansions):
    gains = []
    for number in range(12):
        state = start_game(draw_deal("tests", 0, number, 2, expansions))
        while state.turn.number < 10:
            _, state = play_turn(state, BOTS[BotLevel.MEDIUM], Random(0))
        view = look(state, state.position.seat)
        plain, pruned = (
            Planner(view, Strength(Effort(600, movers=8, prunes=prunes))).searcher
            for prunes in (False, True)
        )
        [plan] = pruned.search(view.position)
        gains.append(plan.worth - plain.search(view.position)[0].worth)

        after = play(state, view.seat, plan.actions).position
        assert after.settlements == plan.position.settlements
        assert plan.worth == pytest.approx(plain.appraise((), plan.position).worth)
    assert fmean(gains) > 0
