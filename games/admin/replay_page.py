"""A game at one version, as a spectator sees it, for its page in the admin."""

from typing import Any

from django.utils.safestring import mark_safe

from engine.errors import BrokenLog, Refusal
from engine.scoring import score_game
from games import present, replays
from games.access import Caller
from games.models import ApiKey, Game
from games.queries.log import read_entries
from games.queries.pictures import draw_replayed

ENTRIES_AROUND = 6


def describe(game: Game, wanted: str) -> dict[str, Any]:
    is_version = wanted.isascii() and wanted.isdigit() and len(wanted) < 10
    version = min(int(wanted), game.version) if is_version else game.version
    steps = {
        "First": 0,
        "Previous": max(version - 1, 0),
        "Next": min(version + 1, game.version),
        "Last": game.version,
    }
    page: dict[str, Any] = {"version": version, "steps": steps}
    spectator = Caller(game.app, ApiKey(app=game.app))
    try:
        replayed = replays.load(game, version=version)
        last = min(version + ENTRIES_AROUND, game.version)
        entries = read_entries(game, max(0, last - 2 * ENTRIES_AROUND - 1), last)
    except (BrokenLog, Refusal, ValueError) as error:
        # This page matters most when a game is damaged, so it must still open.
        return page | {"error": str(error)}
    view = present.game(replayed, spectator)
    scores = (view.result or present.result(score_game(replayed.state))).seats
    return page | {
        "game": view,
        "entries": entries,
        # The picture escapes its own text.
        "board": mark_safe(draw_replayed(replayed, spectator)),
        "scores": list(zip(view.seats, scores, strict=True)),
    }
