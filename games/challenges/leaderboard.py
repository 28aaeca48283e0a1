"""A challenge's leaderboard."""

from django.db.models import Count, Q

from games.accounts import access
from games.accounts.callers import Caller
from games.accounts.sight import Reader, present_player
from games.challenges import shapes
from games.challenges.reading import is_better, present_par, select_ranked
from games.common.enums import ChallengeStatus
from games.common.paging import Slice, read_cursor, write_cursor
from games.common.shapes import Id
from games.models import Challenge, Friendship

# A cursor's numbers can't be negative, and a lead can.
_SHIFT = 2**15


def get_leaderboard(
    caller: Caller, challenge_id: str, query: shapes.AttemptsQuery
) -> shapes.ChallengeLeaderboard:
    challenge = access.find_own(caller, Challenge.objects.all(), challenge_id)
    page = _slice(caller, challenge, query).to_page()
    return shapes.ChallengeLeaderboard(**dict(page), par=present_par(challenge))


def list_ranked(
    caller: Caller, challenge_id: str, query: shapes.AttemptsQuery
) -> Slice[shapes.RankedAttempt]:
    return _slice(caller, access.find_own(caller, Challenge.objects.all(), challenge_id), query)


def _slice(
    caller: Caller, challenge: Challenge, query: shapes.AttemptsQuery
) -> Slice[shapes.RankedAttempt]:
    rows = board = select_ranked().filter(challenge=challenge)
    if query.friends:
        circle = Friendship.list_circle(access.require_player(caller))
        rows = board = board.filter(player__in=circle)
    place, rank, last = 0, 0, None
    if query.cursor is not None:
        shifted, gold, pk = read_cursor(query.cursor, "attempt", 2 * _SHIFT, _SHIFT, 2**63)
        last = lead, gold = shifted - _SHIFT, gold
        ahead = is_better(lead, gold) | Q(lead=lead, gold=gold, pk__lte=pk)
        counts = board.filter(ahead).aggregate(
            ahead=Count("pk"), better=Count("pk", filter=is_better(lead, gold))
        )
        rows, place, rank = board.exclude(ahead), counts["ahead"], counts["better"] + 1
    found = list(rows.select_related("player").order_by("-lead", "-gold", "pk")[: query.limit + 1])
    shows_all = caller.is_app or challenge.status == ChallengeStatus.CLOSED
    reader, items, cursors = Reader.of(caller), [], []
    for number, row in enumerate(found[: query.limit], place + 1):
        score = lead, gold = row.lead or 0, row.gold or 0
        rank, last = rank if score == last else number, score
        game = Id(str(row.game_id)) if shows_all or row.player == caller.player else None
        player = present_player(row.player, to=reader)
        items.append(
            shapes.RankedAttempt(rank=rank, player=player, lead=lead, gold=gold, game=game)
        )
        cursors.append(write_cursor("attempt", lead + _SHIFT, gold, row.pk))
    return Slice(items, cursors, len(found) > query.limit, board.all)
