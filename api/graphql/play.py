"""Reading and playing games."""

from datetime import datetime
from functools import partial
from typing import Annotated, Any

import strawberry

from api.graphql.core.arguments import GameId, IdempotencyKey, about
from api.graphql.core.blocking import off_the_loop
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.cost import GAME_COST
from api.graphql.core.fields import field
from api.graphql.core.nodes import Node
from api.graphql.core.shapes import expose, extend
from api.http.permissions import MayWrite
from engine.names import EndReason, Status
from games.accounts.links import Link, LinkInput
from games.common.paging import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from games.play import reading
from games.play.linking import create_link
from games.play.log import list_entries
from games.play.moves import play
from games.play.presenting import to_snapshot
from games.play.shapes.actions import ActionInput, PlayInput
from games.play.shapes.games import Game, GameSnapshot, GamesQuery, Order, VersionQuery
from games.play.shapes.log import LogEntry, LogQuery

expose(Game, GameSnapshot, LogEntry, ActionInput, Order, Link, LinkInput)

Statuses = Annotated[list[Status] | None, about("Only games with one of these statuses.")]


AfterVersion = Annotated[int | None, about("Only entries above this version.")]
Actions = Annotated[list[ActionInput], about("1 to 32. One that draws a card must be last.")]
ExpectedVersion = Annotated[int | None, about("Nothing happens if play has gone on since then.")]
GamesOrder = Annotated[Order | None, about("The default is `UPDATED`.")]
UpdatedAfter = Annotated[datetime | None, about("Only games that have changed since.")]
OfLadder = Annotated[strawberry.ID | None, about("Only the games of the ladder with this slug.")]
OfScenario = Annotated[strawberry.ID | None, about("Only games of the scenario with this slug.")]
EndedBy = Annotated[EndReason | None, about("Only where play stopped for this reason.")]


def connect_games(
    info: Info, first: int | None, after: str | None, **filters: Any
) -> Connection[Game]:
    listed = partial(reading.list_games, info.context.anyone)
    return Connection.page(listed, first, after, GamesQuery, **filters)


def connect_log(
    info: Info, game_id: str, first: int | None, after: str | None, after_version: int | None
) -> Connection[LogEntry]:
    listed = partial(list_entries, info.context.anyone, game_id)
    return Connection.page(listed, first, after, LogQuery, after=after_version)


@extend(Game)
class GameEdges(Node):
    @field("What has happened, oldest first.", per_item=5)
    def log(
        self,
        root: Game,
        info: Info,
        first: First = MAX_PAGE_SIZE,
        after: After = None,
        after_version: AfterVersion = None,
    ) -> Connection[LogEntry]:
        return off_the_loop(lambda: connect_log(info, root.id, first, after, after_version))


@strawberry.type
class Query:
    @field("A game as the caller may see it.")
    def game(self, info: Info, id: GameId) -> Game | None:
        return reading.get_game(info.context.anyone, id)

    @field("A game as it stood at a version.")
    def game_at(
        self, info: Info, game_id: GameId, version: Annotated[int, about("The version.")]
    ) -> GameSnapshot | None:
        query = VersionQuery.read({"version": version})
        return to_snapshot(reading.get_game(info.context.anyone, game_id, query.version))

    @field("A game as it would be after these actions. Nothing is stored.", MayWrite)
    def preview(
        self, info: Info, game_id: GameId, actions: Actions, version: ExpectedVersion = None
    ) -> GameSnapshot | None:
        request = PlayInput.read({"actions": actions, "version": version, "preview": True})
        return to_snapshot(play(info.context.caller, game_id, request))

    @field("Games, newest first. A player gets their own by default.", per_item=GAME_COST)
    def games(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        status: Statuses = None,
        player: Annotated[strawberry.ID | None, about("Only this player's games.")] = None,
        awaiting: Annotated[
            strawberry.ID | None, about("Only where it is this player's turn.")
        ] = None,
        invited: Annotated[
            strawberry.ID | None, about("Only where this player is invited.")
        ] = None,
        open: Annotated[bool | None, about("The lobby: public games with an open seat.")] = False,  # noqa: A002
        live: Annotated[bool | None, about("The public games that are being played.")] = False,
        order: GamesOrder = None,
        updated_after: UpdatedAfter = None,
        metadata: Annotated[str | None, about("For an app key alone: `key:value`.")] = None,
        tournament: Annotated[strawberry.ID | None, about("Only this tournament's games.")] = None,
        ladder: OfLadder = None,
        scenario: OfScenario = None,
        end_reason: EndedBy = None,
        public: Annotated[bool | None, about("All public games. It needs `publicApi`.")] = False,
    ) -> Connection[Game]:
        return connect_games(
            info,
            first,
            after,
            status=status,
            player=player,
            awaiting=awaiting,
            invited=invited,
            open=open,
            live=live,
            order=order,
            updated_after=updated_after,
            metadata=metadata,
            tournament=tournament,
            ladder=ladder,
            scenario=scenario,
            end_reason=end_reason,
            public=public,
        )

    @field("What has happened in a game, oldest first.", per_item=5)
    def log(
        self,
        info: Info,
        game_id: GameId,
        first: First = MAX_PAGE_SIZE,
        after: After = None,
        after_version: AfterVersion = None,
    ) -> Connection[LogEntry]:
        return connect_log(info, game_id, first, after, after_version)


@strawberry.type
class Mutation:
    @field("Play actions for the caller's seat: all of them, or none.", MayWrite)
    def play(
        self,
        info: Info,
        game_id: GameId,
        actions: Actions,
        version: ExpectedVersion = None,
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        request = PlayInput.read({"actions": actions, "version": version})
        return play(info.context.with_key(idempotency_key), game_id, request)

    @field("A short-lived address for an `EventSource` or an `<img>`.")
    def create_link(self, info: Info, input: Annotated[LinkInput, about("What it opens.")]) -> Link:
        return create_link(info.context.caller, input)
