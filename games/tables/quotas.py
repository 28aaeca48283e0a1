"""How many games and invitations a player may have going.

Games of scenarios and retries are practice. They are counted apart, and so are games that wait for
an opponent's vacation, so that neither keeps a player from playing people.
"""

from collections import Counter
from collections.abc import Sequence

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from engine.names import ENDED, SeatStatus, Status
from games.accounts.callers import Caller, lock_player, lock_players, require_active
from games.common.enums import TicketStatus
from games.common.errors import Code, Problem
from games.models import App, Game, Player, Seat, Ticket
from games.runtime.rates import DAY, charge_player

_IS_PLAYING = Q(status=SeatStatus.SEATED) & ~Q(game__status__in=ENDED)
_IS_PRACTICE = Q(game__scenario__isnull=False) | Q(game__retry_of__isnull=False)


def check_room(app: App, seated: Sequence[Player], invited: Sequence[Player] = ()) -> None:
    """Refuse a seat or invitation over a player's quota. The players' locks keep counts exact."""
    sound = Seat.objects.filter(game__damaged_version=None)
    invitations = sound.filter(status=SeatStatus.INVITED, game__status=Status.WAITING)
    most = settings.KINGDOM_MAX_INVITATIONS
    locked, places = lock_players(*seated, *invited), _count_places(app, seated)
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


def check_room_to_practise(player: Player, game: Game) -> None:
    """Refuse a new game of a scenario, or a retry, over the player's quota of those."""
    require_active(player := lock_player(player))
    kept = (
        _select_playing([player]).filter(_IS_PRACTICE).exclude(game__in=list_replaced(player, game))
    )
    limit = _get_spare_limit(game.app)
    _check(player, "unfinished games of scenarios and retries", kept.count() + 1, limit)


def list_replaced(player: Player, game: Game) -> list[int]:
    """The keys of the player's earlier games of this game's scenario that are still running."""
    if not game.scenario:
        return []
    running = Game.objects.filter(
        seats__player=player, status=Status.ACTIVE, scenario__isnull=False
    )
    return [
        pk
        for pk, scenario in running.values_list("pk", "scenario")
        if scenario["slug"] == game.scenario["slug"] and (game.pk is None or pk < game.pk)
    ]


def list_over_quota(app: App, players: Sequence[Player]) -> list[Player]:
    """Those who have too many games and tickets, since a quota fell or an opponent came back."""
    places = _count_places(app, players)
    return [player for player in players if places[player.pk] > _get_game_limit(app, player)]


def count_game(caller: Caller, *, is_practice: bool = False) -> None:
    """Count a game or a ticket that a player creates. This bounds what they can store in a day."""
    if caller.player:
        name = "practice_games" if is_practice else "games"
        charge_player(caller.player, name, settings.KINGDOM_GAMES_PER_DAY, DAY)


def _count_places(app: App, players: Sequence[Player]) -> Counter[int]:
    """Each player's unfinished games that take up room. A waiting ticket keeps a place for one."""
    away = Seat.objects.filter(
        game=OuterRef("game"), status=SeatStatus.SEATED, player__vacation_until__gt=timezone.now()
    ).exclude(pk=OuterRef("pk"))
    seats = _select_playing(players).exclude(_IS_PRACTICE).annotate(is_held_up=Exists(away))
    tickets = Ticket.objects.filter(player__in=players, status=TicketStatus.WAITING)
    places, spared = Counter(tickets.values_list("player", flat=True)), Counter[int]()
    for pk, is_held_up in seats.values_list("player", "is_held_up"):
        is_spared = is_held_up and spared[pk] < _get_spare_limit(app)
        (spared if is_spared else places)[pk] += 1
    return places


def _select_playing(players: Sequence[Player]) -> QuerySet[Seat]:
    return Seat.objects.filter(
        _IS_PLAYING, player__in=players, game__damaged_version=None
    ).order_by()


def _get_game_limit(app: App, player: Player) -> int:
    if player.is_guest:
        return settings.KINGDOM_MAX_GAMES_PER_GUEST
    return app.games_per_player or settings.KINGDOM_MAX_GAMES_PER_PLAYER


def _get_spare_limit(app: App) -> int:
    """The cap on each kind of game that is counted apart. It is no lower for a guest."""
    return max(app.games_per_player or 0, settings.KINGDOM_MAX_GAMES_PER_PLAYER)


def _check(player: Player, what: str, count: int, limit: int) -> None:
    if count > limit:
        detail = f"{player} may have {limit} {what} at most; some must end first."
        raise Problem(
            Code.QUOTA_REACHED, detail, player=player.external_id, quota=what, limit=limit
        )
