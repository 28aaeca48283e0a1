from random import Random

import pytest

from engine.bots import BOTS, BotLevel, make_bot, play_turn
from engine.bots.planner import HARD
from engine.game import apply, list_legal, start_game
from engine.hexes import NAMES, gather
from engine.moves import expand
from engine.scoring import score_game
from games.training.matches import draw_deal
from tests.engine.helpers import act, stage
from tests.engine.test_bots import play_for, think

LEVELS = [BotLevel.HARD, BotLevel.EXPERT, BotLevel.MASTER]


def count_margin(state, seat):
    gold = [score.gold for score in score_game(state)]
    return gold.pop(seat) - max(gold)


def stage_last_seat(rivals):
    # Each settlement in the top row or the third is beside water. Seat 0 has four left to build.
    picture = f"""
        L.  G0  G.  G.  G.  G.  G.  G.  G.  G.
          W.  W.  W.  W.  W.  W.  W.  W.  W.  W.
        {"T1  " * rivals}
    """
    state = stage(picture, ready="A1", elsewhere=gather(list(NAMES)[-35:]))
    return play_for("fishermen", state._replace(table=state.table._replace(first_seat=1)))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("rivals", "ends"), [(3, True), (8, False)])
def test_the_last_seat_uses_a_tile_to_end_the_game_only_if_it_wins(level, rivals, ends):
    after, built = think(stage_last_seat(rivals), level)

    assert (after.table.status == "scoring", len(built)) == (ends, 4 if ends else 3)


@pytest.mark.parametrize("level", LEVELS)
def test_nothing_is_held_back_for_a_turn_that_a_scenario_does_not_have(level):
    state = stage_last_seat(rivals=8)

    after, built = think(state._replace(setup=state.setup._replace(turns=1)), level)

    assert (after.table.status, len(built)) == ("scoring", 4)


def leaves_gold(state, bot):
    """Whether, as the bot ends its turn, one more action of a tile would better its margin."""
    seat = state.position.seat
    for entry in play_turn(state, bot, Random(1))[0][:-1]:
        state = apply(state, entry)
    actions = [a for option in list_legal(state, seat) if option[1] for a in expand(option)]
    return any(count_margin(act(state, a), seat) > count_margin(state, seat) for a in actions)


@pytest.mark.parametrize(
    ("number", "expansions", "turn"),
    [(16, (), -1), (24, (), -2), (40, (), -1), (8, ("nomads",), -2), (12, ("nomads",), -1)],
)
def test_no_tile_that_would_better_the_margin_is_left_in_a_last_turn(number, expansions, turn):
    turns = [start_game(draw_deal("tests", 0, number, 2, expansions))]
    while turns[-1].position.terrain:
        turns.append(play_turn(turns[-1], BOTS[BotLevel.MEDIUM], Random(1))[1])
    last = turns[:-1][turn]

    assert leaves_gold(last, make_bot(HARD._replace(finishes=False)))
    assert not any(leaves_gold(last, BOTS[level]) for level in LEVELS)
