"""Who may see a game, and who sits in it."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from games.accounts.access import not_found, read_id, require_player
from games.accounts.callers import Caller
from games.accounts.sight import Reader
from games.common.errors import Code, Problem
from games.models import Game, Player, Seat


def require_seat(caller: Caller, seats: Sequence[Seat]) -> Seat:
    require_player(caller)
    seat = find_seat(caller, seats)
    if seat is None:
        raise Problem(Code.FORBIDDEN, "You have no seat in this game.")
    return seat


def is_creator(caller: Caller, game: Game) -> bool:
    return caller.player is not None and game.creator_id == caller.player.pk


def is_to_move(player: Player, game_id: str) -> bool:
    try:
        return Game.objects.filter(public_id=UUID(game_id), awaiting=player).exists()
    except ValueError:
        return False


def find_seat(caller: Caller, seats: Sequence[Seat]) -> Seat | None:
    if caller.player is None:
        return None
    return next((seat for seat in seats if seat.player_id == caller.player.pk), None)


def find_game(caller: Caller, game_id: str) -> tuple[Game, list[Seat]]:
    """The rows of a game that the caller may see."""
    game, seats = load_game(read_id(game_id, "game"))
    require_sight(caller, game, seats)
    return game, seats


def load_game(public_id: UUID) -> tuple[Game, list[Seat]]:
    if found := load_games([public_id]):
        return found[public_id]
    raise not_found("game")


def load_games(public_ids: Collection[UUID]) -> dict[UUID, tuple[Game, list[Seat]]]:
    """In one query, so that each game and its seats are of the same moment."""
    games: dict[UUID, tuple[Game, list[Seat]]] = {}
    seats = Seat.objects.filter(game__public_id__in=public_ids).select_related("game", "player")
    for seat in seats:
        games.setdefault(seat.game.public_id, (seat.game, []))[1].append(seat)
    return games


def require_sight(
    caller: Caller, game: Game, seats: Sequence[Seat], *, invited: bool = False
) -> None:
    """A caller who is `invited`, such as by a code, may also see their app's private games."""
    is_open = invited or Reader.of(caller).may_watch(game)
    if game.app_id != caller.app.pk or not (is_open or find_seat(caller, seats)):
        raise not_found("game")


def select_visible_games(caller: Caller) -> QuerySet[Game]:
    """`require_sight` as a query."""
    visible = Reader.of(caller).match_watchable()
    if caller.player:
        visible |= Q(pk__in=Seat.objects.filter(player=caller.player).values("game"))
    return Game.objects.filter(visible, app=caller.app)


def require_unsealed(game: Game, what: str) -> None:
    if game.is_sealed:
        detail = f"{what} would give the challenge's cards away; ask again once it has closed."
        raise Problem(Code.FORBIDDEN, detail, challenge=str(game.challenge_id))
