"""A user's own bot: a function from a view, as `LocalGame` gives it, to one action or several."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from pkgutil import resolve_name
from random import Random
from typing import Any

from engine.bots import BOTS, Bot, BotLevel
from engine.bots.search import OutOfTime
from engine.formats.actions import read_actions
from engine.formats.games import describe_game
from engine.setup import Setup
from engine.state import Action
from engine.view import View
from games.training.past_bots import import_bots

LEVELS = [level.value for level in BotLevel]


def find_bot(name: str, setup: Setup) -> Bot:
    """By its level, as `level@commit`, or as `module:function`."""
    level, _, commit = name.partition("@")
    if level in LEVELS:
        bots: Mapping[BotLevel, Bot] = import_bots(commit).BOTS if commit else BOTS
        return bots[BotLevel(level)]
    choose = import_function(name)

    def bot(view: View, chance: Random, out_of_time: OutOfTime) -> Sequence[Action]:
        chosen = choose(json.loads(json.dumps(describe_game(view, setup, with_script=False))))
        return read_actions([chosen] if isinstance(chosen, dict) else chosen)

    return bot


def import_function(name: str) -> Callable[[Any], Any]:
    # As `python -m` does, so that a file in the working directory is found.
    if "" not in sys.path:
        sys.path.insert(0, "")
    function: Callable[[Any], Any] = resolve_name(name)
    return function
