"""The games that the network learns from."""

from pathlib import Path
from random import Random

from engine.bots import play_turn
from engine.bots.learned.network import Network, Parameters
from engine.bots.planner import Planner, Strength
from engine.bots.search import Effort, OutOfTime
from engine.game import start_game
from engine.names import ActionType, Expansion
from engine.state import Action
from engine.view import View
from games.training.saved_games import SavedGame, name_batch, save

_EFFORT = Effort(positions=800, movers=8, plans=12, prunes=True)
# How often a turn is any of the good ones, so that the network also sees what it would avoid.
_WHIMS = 0.1
_NOMADS = (Expansion.NOMADS,)
# The seats and expansions that the games go through in turn.
_TABLES = [
    *[(2, ())] * 9,
    *[(2, _NOMADS)] * 6,
    (3, ()),
    (3, _NOMADS),
    (4, ()),
    (4, _NOMADS),
    (5, ()),
]


def play_batch(folder: Path, parameters: Parameters | None, seed: int, numbers: range) -> None:
    network = Network(parameters) if parameters else None
    games = (SavedGame(seed, number, *_TABLES[number % len(_TABLES)]) for number in numbers)
    save(name_batch(folder, seed, numbers), (_play(game, network) for game in games))


def _play(game: SavedGame, network: Network | None) -> SavedGame:
    """The network, or without one the appraisal, picks among the plans of a narrow search."""
    strength = Strength(_EFFORT, network=(lambda: network) if network else None)

    def choose(view: View, chance: Random, out_of_time: OutOfTime) -> tuple[Action, ...]:
        planner = Planner(view, strength)
        plans = planner.searcher.search(view.position)
        if not planner.outlook.turns_left:
            return plans[0].actions
        return (
            chance.choice(plans) if chance.random() < _WHIMS else planner.weigh(plans)[0]
        ).actions

    state = start_game(game.deal())
    chance, actions = Random(state.setup.seed), list[Action]()
    while state.position.terrain:
        entries, state = play_turn(state, choose, chance)
        actions += [Action(ActionType(e.type), e.tile, e.origin, e.target) for e in entries]
    return game._replace(actions=tuple(actions))
