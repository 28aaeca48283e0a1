"""The leaderboard."""

from typing import Any

from django.db.models import F, Q, QuerySet

from games.accounts.access import require_player
from games.accounts.callers import Caller
from games.accounts.sight import Reader, find_shown_player, present_player
from games.common.paging import Slice, read_cursor, write_cursor
from games.models import Friendship, Standing
from games.ratings import ranks
from games.ratings.seasons import find_ladder
from games.ratings.shapes import LeaderboardEntry, LeaderboardQuery
from games.ratings.standings import list_rating_facts


def list_leaders(caller: Caller, query: LeaderboardQuery) -> Slice[LeaderboardEntry]:
    """A page of the board, best first. A rank is the place among all, whatever the filters."""
    ladder = find_ladder(caller.app, query.ladder, query.season) if query.ladder else None
    board: QuerySet[Any] = (
        ladder.standings.filter(listed_rating__isnull=False)
        if ladder
        else Standing.objects.filter(ranks.IS_ACTIVE, app=caller.app, rating__isnull=False)
    )
    board = board.annotate(merit=F("listed_rating" if ladder else "rating"))
    reader = Reader.of(caller)
    if query.players:
        board = board.filter(player__app=caller.app, player__external_id__in=query.players)
        board = board.filter(reader.match_identifiable("player__"))
    if query.friends:
        board = board.filter(player__in=Friendship.list_circle(require_player(caller)))
    if query.min_games:
        board = board.filter(rated_games__gte=query.min_games)
    found = _read_page(caller, board.select_related("player").order_by("-merit", "pk"), query)
    page = found[: query.limit]
    rank_of = ranks.find_ranks(caller.app, ladder, {row.merit for row in page})
    entries = [
        LeaderboardEntry(
            rank=rank_of[row.merit],
            player=present_player(row.player, to=reader),
            **list_rating_facts(row),
        )
        for row in page
    ]
    cursors = [write_cursor("leader", row.merit, row.pk) for row in page]
    return Slice(entries, cursors, len(found) > len(page), board.all)


def _read_page(caller: Caller, board: QuerySet[Any], query: LeaderboardQuery) -> list[Any]:
    """Read a page, and one row more if there is one, which shows that another page follows."""
    if query.cursor is not None:
        merit, pk = read_cursor(query.cursor, "leader", 2**31, 2**63)
        return list(_select_below(board, merit, pk)[: query.limit + 1])
    if query.around is None:
        return list(board[: query.limit + 1])
    own = board.filter(player=find_shown_player(caller, query.around, pointer="/around")).first()
    if own is None:
        return []
    higher = board.filter(Q(merit__gt=own.merit) | Q(pk__lt=own.pk), merit__gte=own.merit)
    above = list(higher.reverse()[: query.limit - 1])
    below = list(_select_below(board, own.merit, own.pk)[: query.limit])
    # Near the bottom, those above fill the page.
    shown_above = max(query.limit // 2, query.limit - 1 - len(below))
    return [*reversed(above[:shown_above]), own, *below]


def _select_below(board: QuerySet[Any], merit: int, pk: int) -> QuerySet[Any]:
    # The extra bound lets the database start its index scan at this point.
    return board.filter(Q(merit__lt=merit) | Q(pk__gt=pk), merit__lte=merit)
