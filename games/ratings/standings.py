"""Reading a player's statistics and rating history."""

from collections import Counter
from typing import Any

from engine.names import Goal, Status
from games.accounts.callers import Caller
from games.accounts.sight import Reader, find_shown_player, present_player
from games.common.enums import NotCounted
from games.common.errors import Code, Problem
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id
from games.models import Player, Rated, RatingChange, Seat, Standing
from games.models.standings import ALL_GAMES
from games.ratings import ranks, shapes

# Each game's result is read, so a record goes back this many games.
MAX_HEAD_TO_HEAD = 1000


def get_stats(caller: Caller, player_id: str, query: shapes.StatsQuery) -> shapes.Stats:
    player = find_shown_player(caller, player_id)
    if query.against is None:
        return sum_up(player)
    rival = find_shown_player(caller, query.against, pointer="/against")
    if rival == player:
        raise Problem(Code.INVALID_REQUEST, "Name another player.", pointer="/against")
    if not (caller.is_app or caller.player in (player, rival)):
        detail = "Only these two players and the app may see their record against each other."
        raise Problem(Code.FORBIDDEN, detail, pointer="/against")
    return sum_up(player).model_copy(update={"against": _compare(player, rival, Reader.of(caller))})


def find_stats(caller: Caller, player_id: str) -> shapes.Stats:
    """For a player whom the caller has been shown, in one query."""
    return _read_stats(player__app=caller.app, player__external_id=player_id)


def sum_up(player: Player) -> shapes.Stats:
    return _read_stats(player=player)


def list_rating_changes(
    caller: Caller, player_id: str, query: PageQuery
) -> Slice[shapes.RatingChange]:
    player = find_shown_player(caller, player_id)
    is_own = caller.is_app or caller.player == player
    page = slice_by_pk(player.rating_changes.all(), query)
    return page.map(lambda row: present_rating_change(row, with_game=is_own))


def present_rating_change(row: RatingChange, *, with_game: bool) -> shapes.RatingChange:
    game = Id(str(row.game_uuid)) if with_game else None
    return shapes.RatingChange(
        at=row.created_at,
        rating=row.rating,
        change=row.change,
        game=game,
        ladder_change=row.ladder_change if with_game else None,
        voided=row.voided,
    )


def list_rating_facts(standing: Rated) -> dict[str, Any]:
    return {
        "rating": standing.rating,
        "mu": standing.mu,
        "sigma": standing.sigma,
        "games": standing.rated_games,
    }


def _read_stats(**whose: object) -> shapes.Stats:
    standing: Any = ranks.with_rank(Standing.objects.filter(**whose)).first() or Standing()

    def tally(name: str) -> dict[str, Any]:
        games, wins, gold = standing.tallies.get(name, (0, 0, 0))
        return {
            "games": games,
            "wins": wins,
            "mean_gold": round(gold / games, 2) if games else None,
        }

    played = [goal for goal in Goal if goal in standing.tallies]
    return shapes.Stats(
        **tally(ALL_GAMES),
        goals=[shapes.GoalStats(goal=goal, **tally(goal)) for goal in played],
        rating=None
        if standing.rating is None
        else shapes.Rating(rank=standing.rank, **list_rating_facts(standing)),
    )


def _compare(player: Player, rival: Player, reader: Reader) -> shapes.HeadToHead:
    shared = Seat.objects.filter(
        player=player, game__status=Status.FINISHED, game__seats__player=rival
    ).exclude(game__not_counted=NotCounted.VOIDED)
    columns = ("number", "game__seats__number", "game__result", "game__setup")
    rows: Any = shared.order_by("-game_id").values_list(*columns)
    outcomes: Counter[int] = Counter()
    for own_seat, rival_seat, result, setup in rows[:MAX_HEAD_TO_HEAD]:
        # A game that began from a position counts in no statistics.
        if "start" in setup:
            continue
        own, theirs = (result["seats"][seat]["rank"] for seat in (own_seat, rival_seat))
        outcomes[(own < theirs) - (own > theirs)] += 1
    return shapes.HeadToHead(
        player=present_player(rival, to=reader),
        games=outcomes.total(),
        wins=outcomes[1],
        losses=outcomes[-1],
        draws=outcomes[0],
    )
