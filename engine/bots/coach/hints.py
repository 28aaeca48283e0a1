"""The best rest of a turn, and why."""

from typing import NamedTuple

from engine.bots.coach.reasons import Reason, explain
from engine.bots.planner import COACH, Planner
from engine.bots.search import OutOfTime, never
from engine.state import Action
from engine.view import View


class Hint(NamedTuple):
    # Up to and including the next action that draws a card.
    actions: tuple[Action, ...]
    reasons: tuple[Reason, ...]


def suggest(view: View, out_of_time: OutOfTime = never) -> Hint:
    """A hint for the viewer, who must be the seat to move."""
    if view.position.terrain is None or view.seat != view.position.seat:
        raise ValueError("Only the seat to move can be given a hint.")
    planner = Planner(view, COACH, out_of_time)
    actions = planner.choose().actions
    return Hint(actions, explain(view, actions, planner.outlook))
