"""Which results count. Every rule that keeps a game from moving a rating is here.

`may_be_rated` says who may play for a rating, `Pool` which matched games are rated, and
`find_objection` whether a rated game counts once it has ended.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import cached_property
from itertools import combinations
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.common.enums import NotCounted
from games.common.errors import Code, Problem
from games.models import App, Block, Player, RatingChange, Seat, Succession, Ticket
from games.ratings.conduct import Conduct

DAY = timedelta(days=1)
# However large a pool is, a player who blocks more of it than this is choosing their opponents.
MOST_RIVALS_BLOCKED = 20
# In a season's final table, a player with fewer counted games ranks below all who have this many.
LEAST_GAMES_IN_A_SEASON = 5


def may_be_rated(app: App, player: Player) -> bool:
    return app.guests_in_rated_games or not player.is_guest


def require_ratable(app: App, player: Player) -> None:
    if not may_be_rated(app, player):
        detail = f"This app keeps guests out of rated games, and {player} is one."
        raise Problem(Code.FORBIDDEN, detail, player=player.external_id)


def plays_for_rating(app: App, ticket: Ticket) -> bool:
    """Whether a ticket belongs in a pool whose games can be rated."""
    is_serious = ticket.ladder.rated if ticket.ladder else ticket.turn_seconds is not None
    return is_serious and may_be_rated(app, ticket.player)


class Pool:
    """Tickets that match each other. Their game is rated unless its players chose whom to meet."""

    def __init__(self, app: App, tickets: Sequence[Ticket]) -> None:
        self._app, self._tickets = app, tickets

    def is_rated(self, table: Sequence[Ticket]) -> bool:
        """For some of these tickets, which are to play together. Bots take the other seats."""
        return (
            len(table) == table[0].seats
            and all(plays_for_rating(self._app, ticket) for ticket in table)
            and not any(map(self._has_private_terms, table))
            and not self._is_chosen_by_blocks(table)
        )

    def _has_private_terms(self, ticket: Ticket) -> bool:
        """Terms that nobody else asks for would give two accounts a pool to themselves."""
        if ticket.ladder or not ticket.from_own_token:
            return False
        is_usual_clock = ticket.turn_seconds in self._app.rated_clocks and not ticket.bank_seconds
        return bool(ticket.pool) or not is_usual_clock

    def _is_chosen_by_blocks(self, table: Sequence[Ticket]) -> bool:
        """Whether players at this table have blocked most of their rivals.

        Rivals are the others who asked for such a game in the last day. One block never suffices,
        so that it costs nothing to avoid one pest. Nor does being blocked, which nobody can help.
        """
        counts = [self._rivals_blocked[ticket.player_id] for ticket in table]
        if sum(counts) < 2:
            return False
        allowed = min((self._size - len(table)) / 2, MOST_RIVALS_BLOCKED)
        return sum(count for count in counts if count > allowed) >= 2

    @cached_property
    def _rivals_blocked(self) -> Counter[int]:
        is_rival = Exists(self._select_recent().filter(player=OuterRef("blocked")))
        blocks = Block.objects.filter(is_rival, blocker__in=[t.player_id for t in self._tickets])
        return Counter(blocks.values_list("blocker", flat=True))

    @cached_property
    def _size(self) -> int:
        """The players of the last day, counted only as far as it can matter."""
        enough = 2 * MOST_RIVALS_BLOCKED + self._tickets[0].seats
        return self._select_recent().values("player").distinct()[:enough].count()

    def _select_recent(self) -> QuerySet[Ticket]:
        one = self._tickets[0]
        terms = {name: getattr(one, name) for name in ("ladder", "pool", "seats", "turn_seconds")}
        if one.expansions:
            terms["expansions"] = one.expansions
        if not self._app.guests_in_rated_games:
            terms["player__is_guest"] = False
        return Ticket.objects.filter(app=self._app, created_at__gt=timezone.now() - DAY, **terms)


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


def _count_meetings(players: Collection[Player]) -> int:
    """The most self-entered games that have counted in the last day for any two of these.

    A player who has started afresh answers for the games of their predecessors too.
    """
    earlier = Succession.objects.filter(successor__in=players)
    successions = list(earlier.values_list("predecessor", "successor"))
    predecessors = [pk for pk, _ in successions]
    recent = RatingChange.objects.filter(
        player__in=[*(player.pk for player in players), *predecessors],
        self_entered=True,
        created_at__gt=timezone.now() - DAY,
    )
    played = list(recent.values_list("player", "game_uuid"))
    # An erased player has no rating changes, but still has their seats.
    seats = Seat.objects.filter(player__in=predecessors, game__public_id__in=[g for _, g in played])
    games: defaultdict[int, set[UUID]] = defaultdict(set)
    for player_pk, game in [*played, *seats.values_list("player", "game__public_id")]:
        games[player_pk].add(game)
    for predecessor, successor in successions:
        games[successor] |= games[predecessor]
    return max(len(games[one.pk] & games[other.pk]) for one, other in combinations(players, 2))
