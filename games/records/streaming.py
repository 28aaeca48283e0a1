"""Exporting all of an app's records, a line for each, in the order of their list."""

from collections.abc import Iterator

from django.db.models import Prefetch, QuerySet

from engine.game import replay
from games.accounts.callers import Caller, confirm, require_third_parties
from games.accounts.sight import Reader
from games.common.batches import read_in_batches
from games.common.fields import Time
from games.common.shapes import Input
from games.models import Game, Seat
from games.play import damage, replays
from games.play.replays import Replayed
from games.records import listing
from games.records.exporting import may_export, present_record
from games.records.lines import write_line

GAMES_AT_ONCE = 50


class RecordsQuery(Input):
    finished_after: Time | None = None
    """Only the lines with a later `finished_at`. To resume, send that of your last whole line."""


def export_records(caller: Caller, query: RecordsQuery) -> Iterator[str]:
    require_third_parties(caller.app)
    return _export(caller, query)


def _export(caller: Caller, query: RecordsQuery) -> Iterator[str]:
    """Work that gives no line gives an empty part, so that other requests get their turn."""
    while listing.list_more(caller.app):
        yield ""
    for games in read_in_batches(_select_listed(caller, query), "listed_at", GAMES_AT_ONCE):
        # An export may take hours, and must not outlast the right to it.
        caller = confirm(caller)
        require_third_parties(caller.app)
        for game in games:
            yield _write(game, caller) if may_export(caller, game) else ""


def _select_listed(caller: Caller, query: RecordsQuery) -> QuerySet[Game]:
    # Stopping at the present end lets an export finish while others add to the list.
    end = listing.find_end(caller.app)
    if end is None:
        return Game.objects.none()
    games = caller.app.games.filter(Reader.of(caller).match_watchable(), listed_at__lte=end)
    if query.finished_after:
        games = games.filter(listed_at__gt=query.finished_after)
    return games.prefetch_related(Prefetch("seats", Seat.objects.select_related("player")))


def _write(game: Game, caller: Caller) -> str:
    try:
        # `replays.load` would keep each of these, and push the running games out of memory.
        with damage.guard(game):
            state = replay(game.load_setup(), replays.load_log(game, game.version))
        replayed = Replayed(game, list(game.seats.all()), state, game.updated_at, None)
        return write_line(present_record(replayed, caller), game)
    except damage.DamagedGame:
        listing.unlist(game)
        return ""
