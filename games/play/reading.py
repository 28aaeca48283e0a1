"""Reading and listing games."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.db import connection
from django.db.models import BooleanField, Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL

from engine.names import SeatStatus, Status
from games.accounts.access import read_id, require_app
from games.accounts.callers import Caller
from games.accounts.sight import Reader
from games.common.enums import Visibility
from games.common.paging import Slice, read_cursor, write_cursor
from games.models import Block, Game, Seat
from games.play import replays
from games.play.access import find_game, select_visible_games
from games.play.presenting import Shape, present_game, present_games
from games.play.shapes import games as shapes
from games.play.shapes.games import Order

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


# The ORM's own look-up would take a key of digits for an index into a list.
_HAS_METADATA = {
    "postgresql": "games_game.metadata ->> %s::text = %s",
    "sqlite": """EXISTS (
        SELECT 1 FROM json_each(games_game.metadata) WHERE key = %s
        AND CASE WHEN type IN ('true', 'false') THEN type ELSE CAST(value AS TEXT) END = %s)""",
}


def get_game(caller: Caller, game_id: str, version: int | None = None) -> shapes.Game:
    return present_game(replays.load(*find_game(caller, game_id), version), caller)


def list_summaries(caller: Caller, query: shapes.GamesQuery) -> Slice[shapes.GameSummary]:
    return _list(caller, query, shapes.GameSummary)


def list_games(caller: Caller, query: shapes.GamesQuery) -> Slice[shapes.Game]:
    return _list(caller, query, shapes.Game)


def _list(caller: Caller, query: shapes.GamesQuery, shape: type[Shape]) -> Slice[Shape]:
    field, kind = (
        ("created_at", "created") if query.order is Order.CREATED else ("updated_at", "game")
    )
    matching = _filter(caller, query)
    games = matching.order_by(f"-{field}", "-public_id")
    if query.cursor is not None:
        ticks, number = read_cursor(query.cursor, kind, 2**56, 2**128)
        at = _EPOCH + ticks * _TICK
        earlier = Q(**{f"{field}__lt": at}) | Q(public_id__lt=UUID(int=number))
        games = games.filter(earlier, **{f"{field}__lte": at})
    while True:
        rows = list(games[: query.limit + 1])
        page = rows[: query.limit]
        loaded = replays.load_many(page)
        if len(loaded) == len(page):
            break
        games = games.exclude(pk__in=[row.pk for row in page if row.damaged_version is not None])
    return Slice(
        present_games(loaded, caller, shape),
        [write_cursor(kind, (getattr(g, field) - _EPOCH) // _TICK, g.public_id.int) for g in page],
        len(rows) > len(page),
        lambda: matching.filter(damaged_version=None),
    )


def _filter(caller: Caller, query: shapes.GamesQuery) -> QuerySet[Game]:
    """With no player, tournament or lobby asked for, a player gets their own games."""

    def select_seats(player_id: str) -> QuerySet[Seat]:
        may_ask = Reader.of(caller).match_identifiable("player__")
        return Seat.objects.filter(may_ask, player__app=caller.app, player__external_id=player_id)

    games = select_visible_games(caller)
    if query.status:
        games = games.filter(status__in=set(query.status))
    if query.updated_after:
        games = games.filter(updated_at__gt=query.updated_after)
    if query.metadata:
        require_app(caller, "filter by metadata", pointer="/metadata")
        key, _, value = query.metadata.partition(":")
        games = games.filter(RawSQL(_HAS_METADATA[connection.vendor], [key, value], BooleanField()))
    if query.open:
        games = games.filter(open_seats__gt=0, visibility=Visibility.PUBLIC)
        if caller.player and (avoided := Block.list_avoided(caller.player)):
            theirs = Seat.objects.filter(player__in=avoided, status=SeatStatus.SEATED)
            games = games.exclude(Exists(theirs.filter(game=OuterRef("pk"))))
    if query.live:
        games = games.filter(status=Status.ACTIVE, visibility=Visibility.PUBLIC)
    if query.player:
        games = games.filter(pk__in=select_seats(query.player).values("game"))
    if query.awaiting:
        own = select_seats(query.awaiting).values("game")
        games = games.filter(pk__in=own, awaiting__external_id=query.awaiting)
    if query.invited:
        invitations = select_seats(query.invited).filter(status=SeatStatus.INVITED)
        games = games.filter(pk__in=invitations.values("game"), status=Status.WAITING)
    if query.tournament:
        games = games.filter(tournament__public_id=read_id(query.tournament, "tournament"))
    scopes = (query.open, query.player, query.awaiting, query.invited, query.tournament)
    if caller.player and not (query.live or any(scopes)):
        games = games.filter(seats__player=caller.player)
    return games
