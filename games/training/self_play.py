"""The games that the network learns from."""

from random import Random
from typing import NamedTuple

from engine.bots import play_turn
from engine.bots.learned.features import Numbers, Prospects
from engine.bots.learned.network import Parameters, Valuer
from engine.bots.planner import Planner, Strength
from engine.bots.search import Effort, OutOfTime, Plan
from engine.game import start_game
from engine.names import Goal
from engine.state import Action
from engine.view import View
from games.training.matches import draw_deal

_STRENGTH = Strength(Effort(positions=500, movers=2, plans=16))
# How often a turn is any of the good ones, so that the network also sees what it would avoid.
_WHIMS = 0.12


class Story(NamedTuple):
    """One seat's game: after each turn of either seat, the numbers of each line."""

    lines: tuple[Goal, ...]
    moments: list[list[Numbers]]


def play_game(parameters: Parameters | None, seed: int, number: int) -> list[Story]:
    """A two-seat game, in which a network picks among the plans of a narrow search."""
    setup = draw_deal("training", seed, number, seats=2)
    valuer = parameters and Valuer(parameters, setup.goals, 0)

    def weigh(plan: Plan) -> float:
        if not valuer:
            return plan.worth
        own, rival = (valuer.expect_gold(plan.position, plan.position.seat ^ n) for n in (0, 1))
        return plan.worth / 2 + own - rival

    def choose(view: View, chance: Random, out_of_time: OutOfTime) -> tuple[Action, ...]:
        planner = Planner(view, _STRENGTH)
        plans = planner.searcher.search(view.position)
        if not planner.outlook.turns_left:
            return plans[0].actions
        return (chance.choice(plans) if chance.random() < _WHIMS else max(plans, key=weigh)).actions

    state, chance, lines = start_game(setup), Random(setup.seed), (Goal.CASTLES, *setup.goals)
    stories = [Story(lines, []), Story(lines, [])]
    while state.position.terrain:
        mover = state.position.seat
        _, state = play_turn(state, choose, chance)
        for seat, story in enumerate(stories):
            prospects = Prospects(state.position._replace(seat=mover), seat, 0)
            story.moments.append([prospects.describe(line) for line in lines])
    return stories
