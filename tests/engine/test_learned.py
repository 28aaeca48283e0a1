import json
from functools import cache
from random import Random
from statistics import fmean
from unittest.mock import Mock

import pytest

from engine.bots import BotLevel, finish_turn
from engine.bots.learned.features import BLOCKS, describe
from engine.bots.learned.network import SCALE, Valuer, load_trained
from engine.bots.learned.prospects import Deal
from engine.bots.planner import COACH, plan_turn
from engine.game import apply, start_game
from engine.names import EntryType
from engine.scoring import count_gold
from engine.view import look
from games.training.matches import draw_deal
from games.training.samples import lay_out_columns
from tests.support.reference import ROOT

PARAMETERS = json.loads((ROOT / "engine/bots/learned/network.json").read_text())
TABLES = [(2, ()), (2, ("nomads",)), (4, ()), (3, ("nomads",))]


@cache
def play(number, seats, expansions):
    """A game of `medium`: its deal, its goals, and the position after each turn's last action."""
    state, positions = start_game(draw_deal("tests", 0, number, seats, expansions)), []
    while state.position.terrain:
        for entry in finish_turn(state, BotLevel.MEDIUM, Random(0)):
            if entry.type is EntryType.END_TURN:
                positions.append(state.position)
            state = apply(state, entry)
    return Deal(state.position.board, state.setup.goals, 0), state.setup.goals, positions


def test_each_number_has_its_weights():
    widths = {block: part.stop - part.start for block, part in lay_out_columns().items()}

    assert widths == {block: len(PARAMETERS["inputs"][block]) for block in BLOCKS}


@pytest.mark.parametrize(("seats", "expansions"), TABLES)
def test_the_lines_begin_with_the_gold_of_the_score_sheet(seats, expansions):
    for number in range(4):
        deal, goals, positions = play(number, seats, expansions)
        for position in positions[::5]:
            lines = describe(deal, position, 1)[: len(deal.lines)]

            assert sum(line[0] for line in lines) == count_gold(position, goals, 1)


@pytest.mark.parametrize(("seats", "expansions"), TABLES[:2])
def test_the_packed_sums_are_the_plain_ones_whatever_was_valued_before(seats, expansions):
    deal, goals, positions = play(1, seats, expansions)
    valuer = Valuer(load_trained(), deal, 1)
    rows = [row for block in deal.blocks for row in PARAMETERS["inputs"][block]]
    for position in positions:
        numbers = [number for block in describe(deal, position, 1) for number in block]
        sums = [sum(map(int.__mul__, numbers, unit)) for unit in zip(*rows, strict=True)]
        shares = [PARAMETERS["outputs"][line] for line in deal.lines]
        gain = sum(max(unit, 0) * line[n] for line in shares for n, unit in enumerate(sums))

        assert valuer.expect_gold(position) == count_gold(position, goals, 1) + gain / SCALE**2


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "expansions"), TABLES)
def test_it_foretells_the_final_gold_better_than_the_gold_so_far_does(seats, expansions):
    learned, plain = [], []
    for number in range(16 // seats):
        deal, goals, positions = play(number, seats, expansions)
        half_way = positions[len(positions) // 2]
        for seat in range(seats):
            final = count_gold(positions[-1], goals, seat)
            learned.append(Valuer(load_trained(), deal, seat).expect_gold(half_way) - final)
            plain.append(count_gold(half_way, goals, seat) - final)

    assert fmean(map(abs, learned)) < fmean(map(abs, plain)) / 2


@pytest.mark.parametrize(("turns", "asks"), [(None, True), (30, True), (3, False)])
def test_the_network_has_no_say_in_a_game_that_a_scenario_cuts_short(turns, asks):
    state = start_game(draw_deal("tests", 0, 0, 2)._replace(turns=turns))
    load = Mock(side_effect=load_trained)

    plan_turn(look(state, 0), COACH._replace(network=load))

    assert load.called == asks
