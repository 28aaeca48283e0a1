"""Ranks, from a count of the players at each rating. Counting the players themselves is slow."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Case, Count, F, Func, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce

from games.accounts.callers import lock_player
from games.common.enums import LadderStatus
from games.models import App, Ladder, LadderStanding, Player, RatingCount, Standing
from games.ratings.earning import LEAST_GAMES_IN_A_SEASON

IS_ACTIVE = Q(player__external_id__isnull=False, player__banned_at=None)
# A final table lists the players who have enough games this much higher, so that they come first.
ABOVE_ANY_RATING = 1_000_000
Listed = Standing | LadderStanding


def relist(standings: Sequence[Listed]) -> None:
    """Count these standings of locked players under their ratings. The caller saves them."""
    changes: Counter[tuple[int, int, int]] = Counter()
    for standing in standings:
        ladder_pk, is_listed = 0, standing.player.is_active
        if isinstance(standing, LadderStanding):
            ladder_pk, is_listed = standing.ladder_id, is_listed and not standing.disqualified
        wanted = standing.rating if is_listed else None
        for rating, step in ((standing.listed_rating, -1), (wanted, 1)):
            if rating is not None:
                changes[standing.player.app_id, ladder_pk, rating] += step
        standing.listed_rating = wanted
    # Update the counts in order, to avoid deadlocks. Each stays locked until the commit.
    for (app_pk, ladder_pk, rating), step in sorted(changes.items()):
        key: dict[str, Any] = {"app_id": app_pk, "ladder_id": ladder_pk or None, "rating": rating}
        while step and not RatingCount.objects.filter(**key).update(players=F("players") + step):
            RatingCount.objects.get_or_create(**key)


@transaction.atomic
def relist_player(player: Player) -> None:
    """Update the counts after the player has been banned, unbanned or erased."""
    locked = lock_player(player)
    standings: list[Listed] = [*Standing.objects.filter(player=locked), *select_unfrozen(locked)]
    for standing in standings:
        standing.player = locked
    relist(standings)
    for standing in standings:
        standing.save(update_fields=["listed_rating"])


def freeze_table(ladder: Ladder) -> None:
    """List the final table of a season that finishes."""
    # A ban or a voiding then comes wholly before this, or finds the season finished.
    players = Player.objects.filter(pk__in=ladder.standings.values("player")).order_by("pk")
    list(players.select_for_update(no_key=True).values_list("pk"))
    # A ban that will end must not cost a place.
    is_suspended = Q(player__external_id__isnull=False, player__banned_until__isnull=False)
    listed = ladder.standings.filter(
        IS_ACTIVE | is_suspended, rating__isnull=False, disqualified=False
    )
    lead = Case(When(rated_games__gte=LEAST_GAMES_IN_A_SEASON, then=ABOVE_ANY_RATING), default=0)
    listed.update(listed_rating=F("rating") + lead)
    RatingCount.objects.filter(ladder=ladder).delete()
    RatingCount.objects.bulk_create(
        RatingCount(app_id=ladder.app_id, ladder=ladder, rating=rating, players=count)
        for rating, count in listed.values_list("listed_rating").annotate(Count("pk"))
    )


def select_unfrozen(player: Player) -> QuerySet[LadderStanding]:
    return player.ladder_standings.exclude(ladder__status=LadderStatus.FINISHED)


def find_ranks(app: App, ladder: Ladder | None, ratings: Collection[int]) -> dict[int, int]:
    """The rank of each of these ratings, in the ladder or else in the whole app."""
    if not ratings:
        return {}
    counts = RatingCount.objects.filter(app=app, ladder=ladder)
    above = counts.filter(rating__gt=max(ratings)).aggregate(sum=Sum("players"))["sum"] or 0
    between = counts.filter(rating__range=(min(ratings), max(ratings)))
    players_at, ranks = dict(between.values_list("rating", "players")), {}
    for rating in sorted({*players_at, *ratings}, reverse=True):
        ranks[rating] = above + 1
        above += players_at.get(rating, 0)
    return ranks


def with_rank(standings: QuerySet[Standing]) -> QuerySet[Standing]:
    """Each with its `rank`, which is None if it is not on the leaderboard."""
    return standings.annotate(rank=_rank(IS_ACTIVE, "rating", app=OuterRef("app"), ladder=None))


def with_ladder_rank(standings: QuerySet[LadderStanding]) -> QuerySet[LadderStanding]:
    is_listed = Q(listed_rating__isnull=False)
    return standings.annotate(rank=_rank(is_listed, "listed_rating", ladder=OuterRef("ladder")))


def _rank(is_listed: Q, column: str, **board: object) -> Case:
    better = RatingCount.objects.filter(rating__gt=OuterRef(column), **board)
    above = Subquery(better.values(sum=Func("players", function="SUM")))
    return Case(When(is_listed, then=Coalesce(above, 0) + 1))
