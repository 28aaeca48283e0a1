"""Trying a scenario as a player would. The page holds the game, so nothing is stored or counted."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from engine import LocalGame
from games.admin.forms import JsonField
from games.admin.scenario_previews import run_aside
from games.models import Scenario
from games.scenarios.rehearsals import answer_with_bots


def play_on(row: Scenario, sent: Mapping[str, str]) -> dict[str, Any]:
    """Without a `save` it starts a game. With one, it plays the `actions`, and the bots answer."""
    if "save" in sent:
        game = LocalGame.load(sent["save"])
        turn = game.play(0, JsonField().clean(sent.get("actions")))["turn"]
        if turn and turn["seat"] != 0:
            game = LocalGame.load(run_aside(partial(answer_with_bots, game.save())))
    else:
        game = LocalGame.from_scenario(row.definition | {"slug": row.slug}, "Designer")
    return {"save": game.save(), "game": game.view(0), "log": game.log()}
