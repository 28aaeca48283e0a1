"""Ladders."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http.permissions import ManagesApp, Moderates
from games.common.paging import DEFAULT_PAGE_SIZE
from games.ladders import organising, reading
from games.ladders.shapes import Ladder, LadderInput, SeasonDisqualification, SeasonInput

expose(Ladder, LadderInput, SeasonDisqualification, SeasonInput)
LadderSlug = Annotated[strawberry.ID, about("The ladder's slug.")]


@strawberry.type
class Query:
    @field("A ladder, with the caller's standing.")
    def ladder(self, info: Info, slug: LadderSlug) -> Ladder | None:
        return reading.get_ladder(info.context.anyone, slug)

    @field("The app's ladders, newest first.", per_item=5)
    def ladders(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[Ladder]:
        return Connection.page(partial(reading.list_ladders, info.context.anyone), first, after)


@strawberry.type
class Mutation:
    @field("For an app key alone: create or change a ladder, or begin a new season.", ManagesApp)
    def put_ladder(
        self, info: Info, slug: LadderSlug, input: Annotated[LadderInput, about("Its terms.")]
    ) -> Ladder:
        organising.put_ladder(info.context.caller.app, slug, input)
        return reading.get_ladder(info.context.caller, slug)

    @field("For an app key alone: end a season now. A monthly ladder starts the next.", ManagesApp)
    def end_season(
        self, info: Info, slug: LadderSlug, input: Annotated[SeasonInput, about("Which.")]
    ) -> Ladder:
        return organising.end_season(info.context.caller, slug, input)

    @field("For an app key alone: stop a season without a final table.", ManagesApp)
    def cancel_ladder(self, info: Info, slug: LadderSlug) -> Ladder:
        organising.cancel(reading.find_ladder(info.context.caller.app, slug))
        return reading.get_ladder(info.context.caller, slug)

    @field("For an app key alone: take a player out of a season's ranking.", Moderates)
    def disqualify_from_ladder(
        self, info: Info, slug: LadderSlug, input: Annotated[SeasonDisqualification, about("Whom.")]
    ) -> Ladder:
        return organising.disqualify_player(info.context.caller, slug, input)
