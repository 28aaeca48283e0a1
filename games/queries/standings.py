from typing import Any

from django.db.models import Count, Q

from engine.names import Goal
from games import access, present
from games.access import Caller
from games.models import Player, Standing
from games.models.standings import ALL_GAMES
from games.shapes.pages import PageQuery, Slice, read_cursor, write_cursor
from games.shapes.standings import GoalStats, LeaderboardEntry, Rating, Stats


def get_stats(caller: Caller, player_id: str) -> Stats:
    return sum_up(access.find_player(caller.app, player_id))


def sum_up(player: Player) -> Stats:
    standing = Standing.objects.filter(player=player).first() or Standing()

    def tally(name: str) -> dict[str, Any]:
        games, wins, gold = standing.tallies.get(name, (0, 0, 0))
        return {
            "games": games,
            "wins": wins,
            "mean_gold": round(gold / games, 2) if games else None,
        }

    return Stats(
        **tally(ALL_GAMES),
        goals=[GoalStats(goal=goal, **tally(goal)) for goal in Goal if goal in standing.tallies],
        rating=None if standing.rating is None else Rating(**_list_rating_facts(standing)),
    )


def list_leaders(caller: Caller, query: PageQuery) -> Slice[LeaderboardEntry]:
    board = Standing.objects.filter(
        app=caller.app,
        rating__isnull=False,
        player__external_id__isnull=False,
        player__banned_at=None,
    )
    rows, place, rank, last_rating = board, 0, 0, None
    if query.cursor is not None:
        last_rating, pk = read_cursor(query.cursor, "leader", 2**31, 2**63)
        rows = board.filter(Q(rating__lt=last_rating) | Q(rating=last_rating, pk__gt=pk))
        above = Q(rating__gt=last_rating)
        counts = board.aggregate(
            above=Count("pk", filter=above),
            before=Count("pk", filter=above | Q(rating=last_rating, pk__lte=pk)),
        )
        place, rank = counts["before"], counts["above"] + 1
    found = list(rows.select_related("player").order_by("-rating", "pk")[: query.limit + 1])
    entries, cursors = [], []
    for standing in found[: query.limit]:
        place += 1
        rank, last_rating = rank if standing.rating == last_rating else place, standing.rating
        entries.append(
            LeaderboardEntry(
                rank=rank, player=present.player(standing.player), **_list_rating_facts(standing)
            )
        )
        cursors.append(write_cursor("leader", standing.rating or 0, standing.pk))
    return Slice(entries, cursors, has_more=len(found) > len(entries))


def _list_rating_facts(standing: Standing) -> dict[str, Any]:
    return {
        "rating": standing.rating,
        "mu": standing.mu,
        "sigma": standing.sigma,
        "games": standing.rated_games,
    }
