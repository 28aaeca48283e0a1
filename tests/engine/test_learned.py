from random import Random
from statistics import fmean

from engine.bots import BotLevel, finish_turn
from engine.bots.learned.features import LINES, Prospects
from engine.bots.learned.network import SCALE, Valuer, read_parameters
from engine.bots.learned.parameters import TRAINED
from engine.game import apply, start_game
from engine.names import Goal
from engine.scoring import score_game
from games.training.matches import draw_deal

PARAMETERS = read_parameters(TRAINED)


def play(number):
    """The position after each turn of a game of `hard`, and the game's end."""
    state, positions = start_game(draw_deal("tests", 0, number, 2)), []
    while state.position.terrain:
        seat = state.position.seat
        for entry in finish_turn(state, BotLevel.HARD, Random(0)):
            state = apply(state, entry)
        positions.append(state.position._replace(seat=seat))
    return positions, state


def test_each_number_has_its_weights():
    prospects = Prospects(play(0)[0][5], 0, 0)

    assert {line: len(prospects.describe(line)) for line in LINES} == {
        line: len(layers.inputs) for line, layers in PARAMETERS.items()
    }


def test_the_packed_sums_are_the_plain_ones():
    positions, end = play(1)
    lines = (Goal.CASTLES, *end.setup.goals)
    for position in positions:
        numbers = {line: Prospects(position, 1, 0).describe(line) for line in lines}
        rows = [pair for n in lines for pair in zip(numbers[n], PARAMETERS[n].inputs, strict=True)]
        units = [max(sum(n * row[u] for n, row in rows), 0) for u in range(len(rows[0][1]))]
        gain = sum(unit * PARAMETERS[n].outputs[u] for n in lines for u, unit in enumerate(units))

        plain = sum(numbers[line][0] for line in lines) + gain / SCALE**2
        assert Valuer(PARAMETERS, end.setup.goals, 0).expect_gold(position, 1) == plain


def test_it_foretells_the_final_gold_better_than_the_gold_so_far_does():
    learned, plain = [], []
    for number in range(8):
        positions, end = play(number)
        half_way, final = positions[len(positions) // 2], score_game(end)[0].gold
        learned.append(Valuer(PARAMETERS, end.setup.goals, 0).expect_gold(half_way, 0) - final)
        plain.append(score_game(end._replace(position=half_way))[0].gold - final)

    assert fmean(map(abs, learned)) < fmean(map(abs, plain)) / 2
