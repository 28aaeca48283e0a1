"""Whether a game has earned its players a change of rating."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import timedelta
from itertools import combinations
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from games.common.enums import NotCounted
from games.common.errors import Code, Problem
from games.models import App, Player, RatingChange
from games.ratings.conduct import Conduct


def find_objection(conduct: Conduct, players: Collection[Player]) -> NotCounted | None:
    """Why a rated game does not count."""
    if conduct.was_handed_to_bot:
        return NotCounted.HANDED_TO_BOT
    if not conduct.is_self_entered:
        return None
    if conduct.too_brief:
        return NotCounted.TOO_FEW_TURNS
    if _count_meetings(players) >= settings.KINGDOM_RATED_GAMES_PER_PAIR:
        return NotCounted.PAIR_LIMIT
    return None


def may_be_rated(app: App, player: Player) -> bool:
    return app.guests_in_rated_games or not player.is_guest


def require_ratable(app: App, player: Player) -> None:
    if not may_be_rated(app, player):
        detail = f"This app keeps guests out of rated games, and {player} is one."
        raise Problem(Code.FORBIDDEN, detail, player=player.external_id)


def _count_meetings(players: Collection[Player]) -> int:
    """The most self-entered games that have counted in the last day for any two of these."""
    recent = RatingChange.objects.filter(
        player__in=players, self_entered=True, created_at__gt=timezone.now() - timedelta(days=1)
    )
    tables: defaultdict[UUID, list[int]] = defaultdict(list)
    for game, player in recent.order_by("player").values_list("game_uuid", "player"):
        tables[game].append(player)
    meetings = Counter(pair for table in tables.values() for pair in combinations(table, 2))
    return max(meetings.values(), default=0)
