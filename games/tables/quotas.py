"""How many games and invitations a player may have going."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import Q

from engine.names import ENDED, SeatStatus, Status
from games.accounts.callers import lock_players, require_active
from games.common.enums import TicketStatus
from games.common.errors import Code, Problem
from games.models import App, Player, Seat

_IS_PLAYING = Q(status=SeatStatus.SEATED) & ~Q(game__status__in=ENDED)


def check_room(app: App, seated: Sequence[Player], invited: Sequence[Player] = ()) -> None:
    """Refuse a seat or invitation over a player's quota. The players' locks keep counts exact."""
    sound = Seat.objects.filter(game__damaged_version=None)
    invitations = sound.filter(status=SeatStatus.INVITED, game__status=Status.WAITING)
    most = settings.KINGDOM_MAX_INVITATIONS
    for player in lock_players(*seated, *invited):
        require_active(player)
        if player in invited:
            _check(
                player, "invitations to answer", invitations.filter(player=player).count() + 1, most
            )
            continue
        places = sound.filter(_IS_PLAYING, player=player).count() + _count_tickets(player) + 1
        _check(player, "unfinished games and tickets", places, _get_game_limit(app, player))
        if invited:
            seats = sound.filter(player=player, status=SeatStatus.SEATED)
            sent = invitations.filter(game__in=seats.values("game"), game__creator=player)
            _check(player, "unanswered invitations out", sent.count() + len(invited), most)


def _count_tickets(player: Player) -> int:
    """Each that waits keeps a place for a game."""
    return player.tickets.filter(status=TicketStatus.WAITING).count()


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
