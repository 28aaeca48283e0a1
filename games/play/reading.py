"""Reading and listing games."""

from django.db import connection
from django.db.models import BooleanField, Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

from engine.names import EndReason, EntryType, SeatStatus, Status
from games.accounts.access import read_id, require_app, require_public_api
from games.accounts.callers import Caller
from games.accounts.sight import Reader
from games.common.compact_json import write_json
from games.common.enums import Visibility
from games.common.paging import Slice
from games.models import Block, Game, LogEntry, Seat
from games.play import replays
from games.play.access import find_game, select_visible_games
from games.play.ordering import read_in_order
from games.play.presenting import Shape, present_game, present_games
from games.play.shapes import games as shapes

_STOPPED_BY = {
    EndReason.COMPLETED: EntryType.END_TURN,
    EndReason.RESIGNED: EntryType.RESIGNED,
    EndReason.TIMED_OUT: EntryType.TIMED_OUT,
}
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
    games = matching = _filter(caller, query)
    while True:
        found = read_in_order(games, query.order, query.cursor, query.limit + 1)
        page = list(found.values())[: query.limit]
        loaded = replays.load_many(page)
        if len(loaded) == len(page):
            break
        games = games.exclude(pk__in=[row.pk for row in page if row.damaged_version is not None])
    return Slice(
        present_games(loaded, caller, shape),
        list(found)[: query.limit],
        len(found) > len(page),
        lambda: matching.filter(damaged_version=None),
    )


def _filter(caller: Caller, query: shapes.GamesQuery) -> QuerySet[Game]:
    """A player gets their own games, unless they ask for someone's or for public ones."""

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
    if query.public:
        require_public_api(caller.app, pointer="/public")
        games = games.filter(visibility=Visibility.PUBLIC)
    if query.ladder:
        games = games.filter(ladder=query.ladder)
    if query.scenario:
        slug = write_json({"slug": query.scenario}).strip("{}")
        games = games.alias(stored=Cast("scenario", TextField())).filter(stored__contains=slug)
    if query.end_reason:
        games = games.filter(_match_end_reason(query.end_reason))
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
    if caller.player and not (query.live or query.public or any(scopes)):
        games = games.filter(seats__player=caller.player)
    return games


def _match_end_reason(reason: EndReason) -> Q:
    """The entry that stopped play tells why. Only a `finished` can follow it."""
    log = LogEntry.objects.filter(game=OuterRef("pk"))
    if reason in _STOPPED_BY:
        stops = log.filter(type=_STOPPED_BY[reason])
        is_last, is_last_but_one = (
            Exists(stops.filter(version=OuterRef("version") - back)) for back in (0, 1)
        )
        return Q(is_last, status=Status.SCORING) | Q(is_last_but_one, status=Status.FINISHED)
    aborts = log.filter(reason=None if reason is EndReason.ABORTED else reason)
    return Q(Exists(aborts.filter(version=OuterRef("version"))), status=Status.ABORTED)
