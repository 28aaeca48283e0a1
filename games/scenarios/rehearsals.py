"""Playing a scenario for its designer, as jobs for a process pool. Its processes have no Django."""

from collections.abc import Sequence
from itertools import cycle
from random import Random
from typing import NamedTuple

from engine import LocalGame
from engine.bots import BOTS, BotLevel, name_chance, play_turn
from engine.bots.search import OutOfTime
from engine.game import play, start_game
from engine.puzzles import Solution, solve
from engine.scoring import score_game
from engine.setup import Setup
from engine.state import State

# They take the player's seat in turn. One plans for a whole game, and the other goes for gold at
# once, which suits a few turns.
STAND_INS = (BotLevel.HARD, BotLevel.EASY)


class Outcome(NamedTuple):
    gold: int
    is_first: bool


class Rehearsal(NamedTuple):
    outcomes: list[Outcome]
    # Only a puzzle has one.
    solution: Solution | None = None
    # Whether the bots had to stop thinking, so that they played below their strength.
    was_hurried: bool = False


def search_turn(setup: Setup, out_of_time: OutOfTime) -> Rehearsal:
    """It stops at a count of positions and not by the clock, so it finds what the API does."""
    solution = solve(start := start_game(setup))
    outcomes = [_judge(play(start, 0, solution.actions))] if solution.actions else []
    return Rehearsal(outcomes, solution)


def play_games(
    deals: Sequence[Setup], bots: Sequence[BotLevel], out_of_time: OutOfTime
) -> Rehearsal:
    """A game that runs out of time counts only if it is the first."""
    outcomes: list[Outcome] = []
    for setup, stand_in in zip(deals, cycle(STAND_INS), strict=False):
        state = start_game(setup)
        while state.position.terrain:
            bot = BOTS[(stand_in, *bots)[state.position.seat]]
            _, state = play_turn(state, bot, Random(name_chance(state, None)), out_of_time)
        if out_of_time():
            return Rehearsal(outcomes or [_judge(state)], was_hurried=not outcomes)
        outcomes.append(_judge(state))
    return Rehearsal(outcomes)


def answer_with_bots(save: str, out_of_time: OutOfTime) -> str:
    game = LocalGame.load(save)
    game.play_bots()
    return game.save()


def _judge(state: State) -> Outcome:
    own = score_game(state)[0]
    return Outcome(own.gold, own.rank == 1)
