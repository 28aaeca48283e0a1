"""Tournaments."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import strawberry

from api.graphql.core.arguments import IdempotencyKey, PlayerId, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose, extend
from api.http.permissions import IsPlayer, ManagesApp, Moderates
from games.accounts.callers import Caller
from games.common.enums import TournamentStatus
from games.common.paging import DEFAULT_PAGE_SIZE
from games.tournaments import entering, organising, reading
from games.tournaments.shapes import (
    StandingsQuery,
    Tournament,
    TournamentInput,
    TournamentsQuery,
    TournamentStanding,
)
from games.tournaments.standings import list_standings

expose(Tournament, TournamentInput, TournamentStanding)

TournamentId = Annotated[strawberry.ID, about("The tournament's id.")]


def offer(use_case: Callable[[Caller, str], Tournament], permission: Any, description: str) -> Any:
    def resolve(info: Info, id: TournamentId) -> Tournament:
        return use_case(info.context.caller, id)

    return field(description, permission)(resolve)


@extend(Tournament)
class TournamentEdges:
    @field("The entrants, best first.", loads=3, per_item=1)
    def standings(
        self,
        root: Tournament,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        own: Annotated[bool | None, about("Only my own standing, if I have one.")] = False,
    ) -> Connection[TournamentStanding]:
        listed = partial(list_standings, info.context.anyone, root.id)
        return Connection.page(listed, first, after, StandingsQuery, own=own)


@strawberry.type
class Query:
    @field("A tournament.")
    def tournament(self, info: Info, id: TournamentId) -> Tournament | None:
        return reading.get_tournament(info.context.anyone, id)

    @field("The app's tournaments, newest first.", per_item=5)
    def tournaments(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        status: Annotated[TournamentStatus | None, about("Only those with this status.")] = None,
        joined: Annotated[bool | None, about("Only those that I have entered.")] = False,
    ) -> Connection[Tournament]:
        listed = partial(reading.list_tournaments, info.context.anyone)
        return Connection.page(listed, first, after, TournamentsQuery, status=status, joined=joined)


@strawberry.type
class Mutation:
    @field("For an app key alone: create a Swiss tournament.", ManagesApp)
    def create_tournament(
        self,
        info: Info,
        input: Annotated[TournamentInput, about("Its tables, rounds and clock.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Tournament:
        return organising.create_tournament(info.context.with_key(idempotency_key), input)

    join_tournament = offer(entering.join, IsPlayer, "Enter a tournament that has not started.")
    leave_tournament = offer(
        entering.leave, IsPlayer, "Withdraw, and resign any running game of it."
    )
    start_tournament = offer(
        organising.start_tournament, ManagesApp, "For an app key alone: start it now."
    )
    cancel_tournament = offer(
        organising.cancel_tournament,
        ManagesApp,
        "For an app key alone: cancel it, and abort its games.",
    )

    @field("For an app key alone: take a player out of it and its standings.", Moderates)
    def disqualify_from_tournament(
        self, info: Info, id: TournamentId, player_id: PlayerId
    ) -> Tournament:
        return organising.disqualify_player(info.context.caller, id, player_id)
