"""How many games and invitations a player may have going."""

from collections import Counter
from collections.abc import Sequence

from django.conf import settings
from django.db.models import Q

from engine.names import ENDED, SeatStatus, Status
from games.accounts.callers import Caller, lock_players, require_active
from games.common.enums import TicketStatus
from games.common.errors import Code, Problem
from games.models import App, Player, Seat, Ticket
from games.runtime.rates import DAY, charge_player

_IS_PLAYING = Q(status=SeatStatus.SEATED) & ~Q(game__status__in=ENDED)


def check_room(app: App, seated: Sequence[Player], invited: Sequence[Player] = ()) -> None:
    """Refuse a seat or invitation over a player's quota. The players' locks keep counts exact."""
    sound = Seat.objects.filter(game__damaged_version=None)
    invitations = sound.filter(status=SeatStatus.INVITED, game__status=Status.WAITING)
    most = settings.KINGDOM_MAX_INVITATIONS
    locked, places = lock_players(*seated, *invited), _count_places(seated)
    for player in locked:
        require_active(player)
        if player in invited:
            _check(
                player, "invitations to answer", invitations.filter(player=player).count() + 1, most
            )
            continue
        limit = _get_game_limit(app, player)
        _check(player, "unfinished games and tickets", places[player.pk] + 1, limit)
        if invited:
            seats = sound.filter(player=player, status=SeatStatus.SEATED)
            sent = invitations.filter(game__in=seats.values("game"), game__creator=player)
            _check(player, "unanswered invitations out", sent.count() + len(invited), most)


def list_over_quota(app: App, players: Sequence[Player]) -> list[Player]:
    """Those who have more games and tickets than they may, since their quota has been lowered."""
    places = _count_places(players)
    return [player for player in players if places[player.pk] > _get_game_limit(app, player)]


def count_game(caller: Caller) -> None:
    """Count a game or a ticket that a player creates. This bounds what they can store in a day."""
    if caller.player:
        charge_player(caller.player, "games", settings.KINGDOM_GAMES_PER_DAY, DAY)


def _count_places(players: Sequence[Player]) -> Counter[int | None]:
    """Each player's unfinished games. A ticket that waits keeps a place for one."""
    seats = Seat.objects.filter(_IS_PLAYING, player__in=players, game__damaged_version=None)
    tickets = Ticket.objects.filter(player__in=players, status=TicketStatus.WAITING)
    return Counter(
        pk for rows in (seats.order_by(), tickets) for (pk,) in rows.values_list("player")
    )


def _get_game_limit(app: App, player: Player) -> int:
    if player.is_guest:
        return settings.KINGDOM_MAX_GAMES_PER_GUEST
    return app.games_per_player or settings.KINGDOM_MAX_GAMES_PER_PLAYER


def _check(player: Player, what: str, count: int, limit: int) -> None:
    if count > limit:
        detail = f"{player} may have {limit} {what} at most; some must end first."
        raise Problem(
            Code.QUOTA_REACHED, detail, player=player.external_id, quota=what, limit=limit
        )
