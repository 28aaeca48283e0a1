"""Whether a game has earned its players a change of rating, and who walked out of it."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import timedelta
from itertools import combinations
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from engine.names import EntryType
from engine.state import Table
from games.common.enums import Actor, NotCounted
from games.common.errors import Code, Problem
from games.models import App, Game, Player, RatingChange, Standing

LEAST_TURNS = 2
LONGEST_WAIT = timedelta(hours=12)
# After this long without a walkout, the next one counts as the first.
FORGIVEN_AFTER = timedelta(days=30)


class Conduct:
    """What each player of a game did by themselves, according to its log."""

    def __init__(self, game: Game, seats: Collection[int]) -> None:
        done = Counter(game.log.values_list("type", "by", "seat"))
        # An app vouches for the players whom it seats itself, and for no others.
        self.is_self_entered = bool(
            game.matched
            or game.tournament_id
            or (game.rated and any(done[EntryType.JOINED, Actor.PLAYER, seat] for seat in seats))
        )
        acted = {seat for kind, by, seat in done if by == Actor.PLAYER and kind != EntryType.JOINED}
        # Those who let their clock run out, and never moved or resigned.
        self.absentees = {
            seat for seat in seats if done[EntryType.TIMED_OUT, Actor.SYSTEM, seat]
        } - acted
        self.too_brief = {
            seat for seat in seats if done[EntryType.END_TURN, Actor.PLAYER, seat] < LEAST_TURNS
        }
        self.no_shows = {
            seat for seat in self.too_brief if done[EntryType.TIMED_OUT, Actor.SYSTEM, seat]
        }
        self.was_handed_to_bot = any(done[EntryType.REPLACED, Actor.OPERATOR, s] for s in seats)

    def list_walkouts(self, table: Table) -> set[int]:
        """The seats that cut the game short. Leaving an opponent who never came is no walkout."""
        return (self.no_shows or set(table.leavers)) if self.too_brief else set()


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


def note_walkout(standing: Standing) -> None:
    """Each walkout doubles the wait for the next match."""
    now = timezone.now()
    if standing.next_match_at and standing.next_match_at < now - FORGIVEN_AFTER:
        standing.walkouts = 0
    wait = timedelta(seconds=settings.KINGDOM_WALKOUT_SECONDS << min(standing.walkouts, 16))
    standing.walkouts += 1
    standing.next_match_at = now + min(wait, LONGEST_WAIT)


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
