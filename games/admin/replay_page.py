"""A game at one version, as a spectator sees it, for its page in the admin."""

from typing import Any

from django.db.models import Max
from django.utils.safestring import mark_safe

from engine.names import EntryType
from engine.scoring import score_game
from games.accounts.callers import Caller
from games.models import ApiKey, Game
from games.pictures.drawing import draw_replayed
from games.play import damage, replays
from games.play.log import read_entries
from games.play.presenting import present_game
from games.rulebook.scores import present_result

ENTRIES_AROUND = 6


def describe(game: Game, wanted: str) -> dict[str, Any]:
    found = damage.find_damage(game)
    if found:
        damage.mark(game, found.version)
    last = max(found.version - 1, 0) if found else game.version
    is_version = wanted.isascii() and wanted.isdigit() and len(wanted) < 10
    version = min(int(wanted), last) if is_version else last
    steps = {
        "First": 0,
        "Previous": max(version - 1, 0),
        "Next": min(version + 1, last),
        "Last": last,
    }
    page: dict[str, Any] = {"version": version, "steps": steps, "error": found and found.reason}
    if found and found.state is None:
        return page
    spectator = Caller(game.app, ApiKey(app=game.app))
    replayed = replays.load(game, version=version)
    newest = min(version + ENTRIES_AROUND, last)
    entries = read_entries(game, max(0, newest - 2 * ENTRIES_AROUND - 1), newest)
    view = present_game(replayed, spectator)
    scores = (view.result or present_result(score_game(replayed.state))).seats
    names = [
        (seat.player and (seat.player.name or "(erased)")) or (seat.bot and f"{seat.bot} bot")
        for seat in present_game(replays.load(game, version=last), spectator).seats
    ]
    left = game.log.filter(type=EntryType.LEFT).values_list("seat").annotate(Max("version"))
    left_at = dict(left)

    def name(entry: Any) -> str | None:
        if entry.seat is None:
            return None
        has_left = entry.version <= left_at.get(entry.seat, 0)
        return "a player who has left" if has_left else names[entry.seat]

    return page | {
        "game": view,
        "entries": [(entry, name(entry)) for entry in entries],
        # The picture escapes its own text.
        "board": mark_safe(draw_replayed(replayed, spectator)),
        "scores": list(zip(view.seats, scores, strict=True)),
    }
