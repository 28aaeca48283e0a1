"""Scenarios."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import IdempotencyKey, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http import costs
from api.http.languages import list_languages
from api.http.permissions import IsPlayer, ManagesApp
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
    @field("A scenario, with the caller's best.", loads=4)
    def scenario(self, info: Info, slug: Slug, language: Language = None) -> Scenario | None:
        return keeping.get_scenario(info.context.caller, slug, _list_languages(info, language))

    @field("The app's scenarios, by their `position`.", per_item=5)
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
    @field("For an app key alone: create or replace a scenario.", ManagesApp, cost=costs.SCENARIO)
    def put_scenario(
        self, info: Info, slug: Slug, input: Annotated[ScenarioInput, about("The scenario.")]
    ) -> Scenario:
        keeping.put_scenario(info.context.caller.app, slug, input)
        return keeping.get_scenario(info.context.caller, slug, [])

    @field("For an app key alone: delete a scenario. Always true.", ManagesApp)
    def delete_scenario(self, info: Info, slug: Slug) -> bool:
        keeping.delete_scenario(info.context.caller, slug)
        return True

    @field("Start a game of a scenario, in place of any unfinished one.", IsPlayer)
    def start_scenario(
        self, info: Info, slug: Slug, idempotency_key: IdempotencyKey = None
    ) -> Game:
        return start_scenario(info.context.with_key(idempotency_key), slug)
