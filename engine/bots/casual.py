"""A bot with sound judgement and a short span of attention."""

from random import Random

from engine.bots.planner import MEDIUM, Planner
from engine.bots.search import make_action
from engine.moves import expand
from engine.state import Action
from engine.view import View

# How many of the places for a build, or of the moves with a tile, it looks at.
NOTICED = 7
# How often it forgets, for one action, that it has a tile.
FORGETFULNESS = 0.2


def choose_casually(view: View, chance: Random) -> Action:
    """The action that `medium` would value most, among those that this bot notices."""
    choices: dict[object, list[Action]] = {}
    for option in view.legal:
        choices.setdefault(option[:2], []).extend(expand(option))
    remembered = [
        actions
        for actions in choices.values()
        if not actions[0].tile or chance.random() >= FORGETFULNESS
    ]
    noticed = [
        action
        for actions in remembered or choices.values()
        for action in chance.sample(actions, min(NOTICED, len(actions)))
    ]
    appraise = Planner(view, MEDIUM).searcher.appraise
    return max(noticed, key=lambda action: appraise((), make_action(view.position, action)).worth)
