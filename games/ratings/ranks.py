"""Ranks, from a count of the players at each rating. Counting the players themselves is slow."""

from collections import Counter
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Case, F, Func, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce

from games.accounts.callers import lock_player
from games.models import Player, RatingCount, Standing

IS_ACTIVE = Q(player__external_id__isnull=False, player__banned_at=None)


def relist(standings: Sequence[Standing]) -> None:
    """Count these standings of locked players under their ratings. The caller saves them."""
    changes: Counter[tuple[int, int]] = Counter()
    for standing in standings:
        wanted = standing.rating if standing.player.is_active else None
        for rating, step in ((standing.listed_rating, -1), (wanted, 1)):
            if rating is not None:
                changes[standing.app_id, rating] += step
        standing.listed_rating = wanted
    # In order, since each count stays locked until the commit.
    for (app_pk, rating), step in sorted(changes.items()):
        count = RatingCount.objects.filter(app=app_pk, rating=rating)
        while step and not count.update(players=F("players") + step):
            RatingCount.objects.get_or_create(app_id=app_pk, rating=rating)


@transaction.atomic
def relist_player(player: Player) -> None:
    """After a ban, its lifting or an erasure."""
    locked = lock_player(player)
    if standing := Standing.objects.filter(player=locked).first():
        standing.player = locked
        relist([standing])
        standing.save(update_fields=["listed_rating"])


def find_ranks(app_pk: int, ratings: Collection[int]) -> dict[int, int]:
    """The rank of each of these ratings."""
    if not ratings:
        return {}
    counts = RatingCount.objects.filter(app=app_pk)
    above = counts.filter(rating__gt=max(ratings)).aggregate(sum=Sum("players"))["sum"] or 0
    between = counts.filter(rating__range=(min(ratings), max(ratings)))
    players_at, ranks = dict(between.values_list("rating", "players")), {}
    for rating in sorted({*players_at, *ratings}, reverse=True):
        ranks[rating] = above + 1
        above += players_at.get(rating, 0)
    return ranks


def with_rank(standings: QuerySet[Standing]) -> QuerySet[Standing]:
    """Each with its `rank`, which is None if it is not on the leaderboard."""
    better = RatingCount.objects.filter(app=OuterRef("app"), rating__gt=OuterRef("rating"))
    above = Subquery(better.values(sum=Func("players", function="SUM")))
    return standings.annotate(rank=Case(When(IS_ACTIVE, then=Coalesce(above, 0) + 1)))
