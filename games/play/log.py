"""Reading a game's log."""

from itertools import accumulate, pairwise

from engine.game import apply, begin
from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.common.fields import MAX_VERSION
from games.common.paging import Slice, read_cursor, write_cursor
from games.models import Game
from games.play import damage, replays
from games.play.access import find_game
from games.play.entries import present_entry
from games.play.shapes.log import LogEntry, LogQuery


def list_entries(caller: Caller, game_id: str, query: LogQuery) -> Slice[LogEntry]:
    game, _ = find_game(caller, game_id)
    after = query.after
    if query.cursor is not None:
        after = max(after, *read_cursor(query.cursor, "entry", MAX_VERSION))
    last = min(require_reached(game, after) + query.limit, game.version)
    entries = read_entries(game, after, last, with_gold=game.running_scores)
    cursors = [write_cursor("entry", entry.version) for entry in entries]
    return Slice(entries, cursors, last < game.version, lambda: range(query.after, game.version))


def require_reached(game: Game, after: int) -> int:
    """Refuse a cursor beyond the log's end, since its reader would miss the entries before it."""
    if after > game.version:
        raise refuse_history()
    return after


def refuse_history() -> Problem:
    detail = "This game's log does not have the entries that you have seen. Read the game afresh."
    return Problem(Code.HISTORY_CHANGED, detail)


def read_entries(game: Game, after: int, last: int, *, with_gold: bool = False) -> list[LogEntry]:
    """The entries above `after` and up to `last`, which are the same for every viewer."""
    if after >= last:
        return []
    with damage.guard(game):
        log = replays.load_log(game, last)
        states = list(accumulate(log, apply, initial=begin(game.load_setup())))
    rows = game.log.filter(version__gt=after, version__lte=last).order_by("version")
    facts = rows.values_list("at", "by", "deadline")
    steps = zip(pairwise(states[after:]), facts, strict=True)
    return [present_entry(log, pair, *row, with_gold=with_gold) for pair, row in steps]
