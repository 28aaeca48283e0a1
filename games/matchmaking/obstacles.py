"""What keeps waiting players from a match, or from each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from engine.names import SeatStatus, Status
from games.common.enums import TournamentStatus
from games.models import Block, Entrant, Pairing, Player, Seat, Standing, Ticket

# Nobody can keep up with two games whose clocks are shorter than this.
FAST_SECONDS = 600


class Obstacles:
    """The obstacles among some players. They stay true only while those players are locked."""

    def __init__(self, players: Sequence[Player]) -> None:
        blocks = Block.objects.filter(blocker__in=players, blocked__in=players)
        groups: list[Iterable[int]] = list(blocks.values_list("blocker", "blocked"))
        waiting = Standing.objects.filter(player__in=players, next_match_at__gt=timezone.now())
        self._held = set(waiting.values_list("pk", flat=True))
        self._hurried = _list_in_fast_tournaments(players)
        tables = defaultdict(list)
        running = Seat.objects.filter(
            player__in=players, game__matched=True, game__status__in=[Status.ACTIVE, Status.SCORING]
        )
        for player, game, status, seconds, seat_status in running.values_list(
            "player", "game", "game__status", "game__turn_seconds", "status"
        ):
            # Scoring may yet find that they walked out.
            if status == Status.SCORING:
                self._held.add(player)
            if seat_status == SeatStatus.SEATED:
                tables[game].append(player)
                if is_fast(seconds):
                    self._hurried.add(player)
        self._apart = {
            pair for group in (*groups, *tables.values()) for pair in permutations(group, 2)
        }

    def may_play(self, ticket: Ticket) -> bool:
        player = ticket.player_id
        is_too_much = player in self._hurried and is_fast(ticket.turn_seconds)
        return player not in self._held and not is_too_much

    def may_meet(self, one: int, other: int) -> bool:
        return (one, other) not in self._apart

    def may_seat(self, group: Iterable[Ticket]) -> bool:
        pairs = permutations([ticket.player_id for ticket in group], 2)
        return all(map(self.may_play, group)) and self._apart.isdisjoint(pairs)


def _list_in_fast_tournaments(players: Sequence[Player]) -> set[int]:
    """Those who are playing a round, or whose next round may begin at any moment."""
    is_playing = Exists(Pairing.objects.filter(entrant=OuterRef("pk"), points=None))
    entries = Entrant.objects.filter(
        is_playing | Q(tournament__round__lt=F("tournament__rounds")),
        player__in=players,
        withdrawn_at=None,
        tournament__status=TournamentStatus.ACTIVE,
        tournament__turn_seconds__lt=FAST_SECONDS,
    )
    return set(entries.values_list("player", flat=True))


def is_fast(turn_seconds: int | None) -> bool:
    return turn_seconds is not None and turn_seconds < FAST_SECONDS
