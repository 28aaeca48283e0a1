from random import Random

from engine.board import lay_board
from engine.formats.fields import Field
from engine.formats.setups import read_setup
from engine.game import list_legal, play, start_game
from engine.hexes import NAMES, NEIGHBOURS, unpack
from engine.moves import expand
from engine.names import LAND
from engine.puzzles import solve
from engine.rulesets import NOMADS
from engine.scoring import score_game
from engine.setup import draw_sections


def draw_puzzle(number):
    """A few settlements round a location, with a short supply. Every other one holds its tile."""
    chance = Random(number)
    seed, extra = chance.randbytes(32), {"expansions": ["nomads"]} if number % 4 == 3 else {}
    sections = draw_sections(seed, *([NOMADS] if extra else []))
    board = lay_board(sections, NOMADS)
    home = chance.choice(unpack(board.locations))
    own, *others = chance.sample(unpack(NEIGHBOURS[home] & board.land), 2)
    first = {"settlements": [NAMES[own]], "supply": 3}
    if number % 2:
        first |= {"tiles": [{"hex": NAMES[home]}], "supply": 1}
    setup = {
        "sections": [section._asdict() for section in sections],
        "cards": [board.terrain_at(own), *LAND],
        "start": [first, {"settlements": [NAMES[other] for other in others]}],
    }
    return start_game(read_setup(Field(setup | extra), 2, seed)._replace(turns=1))


def enumerate_gold(state):
    """The final score of every sequence of legal actions, with nothing remembered or skipped."""
    if state.position.terrain is None:
        return [score_game(state)[0].gold]
    actions = [action for option in list_legal(state, 0, undo_limit=0) for action in expand(option)]
    return [gold for action in actions for gold in enumerate_gold(play(state, 0, [action]))]


def test_the_best_gold_is_that_of_a_plain_enumeration():
    found = []
    for state in map(draw_puzzle, range(100)):
        solution = solve(state)
        assert (solution.complete, solution.gold) == (True, max(enumerate_gold(state)))
        assert score_game(play(state, 0, solution.actions))[0].gold == solution.gold
        found.append(solution.gold)
    assert len(set(found)) > 10


def test_a_search_that_stops_at_its_bound_says_so():
    solution = solve(draw_puzzle(0), max_positions=5)
    assert (solution.complete, solution.positions) == (False, 5)
