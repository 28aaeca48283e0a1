"""Scenarios."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import IdempotencyKey, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.cost import costs
from api.graphql.core.permissions import IsPlayer, ManagesApp
from api.graphql.core.shapes import expose
from api.http.languages import list_languages
from games.common.paging import DEFAULT_PAGE_SIZE
from games.play.shapes.games import Game
from games.scenarios import keeping
from games.scenarios.playing import start_scenario
from games.scenarios.shapes import Scenario, ScenarioInput

expose(Scenario, ScenarioInput, Game)

Slug = Annotated[strawberry.ID, about("The scenario's slug.")]
Language = Annotated[str | None, about("Such as `de`. By default, as Accept-Language asks.")]


def _list_languages(info: Info, language: str | None) -> list[str]:
    return list_languages(language or info.context.sender.accept_language)


@strawberry.type
class Query:
    @strawberry.field(description="A scenario, with the caller's best.", metadata=costs(loads=2))
    def scenario(self, info: Info, slug: Slug, language: Language = None) -> Scenario | None:
        return keeping.get_scenario(info.context.caller, slug, _list_languages(info, language))

    @strawberry.field(description="The app's scenarios, oldest first.", metadata=costs(per_item=5))
    def scenarios(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        language: Language = None,
    ) -> Connection[Scenario]:
        languages = _list_languages(info, language)
        listed = partial(keeping.list_scenarios, info.context.caller, languages=languages)
        return Connection.page(listed, first, after)


@strawberry.type
class Mutation:
    @strawberry.mutation(
        description="For an app key alone: create or replace a scenario.",
        metadata=costs(loads=300),
        permission_classes=[ManagesApp],
    )
    def put_scenario(
        self, info: Info, slug: Slug, input: Annotated[ScenarioInput, about("The scenario.")]
    ) -> Scenario:
        keeping.put_scenario(info.context.caller.app, slug, input)
        return keeping.get_scenario(info.context.caller, slug, [])

    @strawberry.mutation(
        description="For an app key alone: delete a scenario. Always true.",
        permission_classes=[ManagesApp],
    )
    def delete_scenario(self, info: Info, slug: Slug) -> bool:
        keeping.delete_scenario(info.context.caller, slug)
        return True

    @strawberry.mutation(description="Start a game of a scenario.", permission_classes=[IsPlayer])
    def start_scenario(
        self, info: Info, slug: Slug, idempotency_key: IdempotencyKey = None
    ) -> Game:
        return start_scenario(info.context.with_key(idempotency_key), slug)
