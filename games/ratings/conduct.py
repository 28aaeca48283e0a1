"""What each player did in a game, and the wait that follows walking out of one."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from engine.names import ActionType, EntryType
from engine.state import Table
from games.common.enums import Actor
from games.models import Game, Standing

LEAST_TURNS = 2
LONGEST_WAIT = timedelta(hours=12)
# After this long without a walkout, the next one counts as the first.
FORGIVEN_AFTER = timedelta(days=30)

_ACTIONS = frozenset(ActionType)


class Conduct:
    """What each player of a game did by themselves, according to its log."""

    def __init__(self, game: Game, seats: Collection[int]) -> None:
        log = list(game.log.order_by("version").values_list("type", "by", "seat"))
        done, turns = Counter(log), _count_turns_played(log)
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
        self.too_brief = {seat for seat in seats if turns[seat] < LEAST_TURNS}
        self.no_shows = {
            seat for seat in self.too_brief if done[EntryType.TIMED_OUT, Actor.SYSTEM, seat]
        }
        self.was_handed_to_bot = any(done[EntryType.REPLACED, Actor.OPERATOR, s] for s in seats)

    def list_walkouts(self, table: Table) -> set[int]:
        """The seats that cut the game short. Leaving an opponent who never came is no walkout."""
        return (self.no_shows or set(table.leavers)) if self.too_brief else set()


def note_walkout(standing: Standing) -> None:
    """Each walkout doubles the wait for the next match."""
    now = timezone.now()
    if standing.next_match_at and standing.next_match_at < now - FORGIVEN_AFTER:
        standing.walkouts = 0
    wait = timedelta(seconds=settings.KINGDOM_WALKOUT_SECONDS << min(standing.walkouts, 16))
    standing.walkouts += 1
    standing.next_match_at = now + min(wait, LONGEST_WAIT)


def _count_turns_played(log: Iterable[tuple[str, str, int | None]]) -> Counter[int | None]:
    """By seat, the turns in which its player acted, whether they or their clock ended the turn."""
    turn, played = 0, set()
    for kind, by, seat in log:
        if by == Actor.PLAYER and kind in _ACTIONS:
            played.add((seat, turn))
        turn += kind == EntryType.END_TURN
    return Counter(seat for seat, _ in played)
