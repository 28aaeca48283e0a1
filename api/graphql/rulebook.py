"""The catalogue, and scoring any position."""

from typing import Annotated

import strawberry

from api.graphql.core.arguments import about
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http import costs
from api.http.languages import pick_language
from games.rulebook.catalogue import Rules, get_rules
from games.rulebook.scores import PositionInput, Result, score

expose(Rules, Result, PositionInput)

Language = Annotated[str | None, about("`en` or `de`. By default, as Accept-Language asks.")]


def choose_language(info: Info, language: str | None) -> str:
    return pick_language((language or info.context.sender.accept_language).strip())


@strawberry.type
class Query:
    @field("The sections, tiles, goal cards and bots, with their texts.")
    def rules(self, info: Info, language: Language = None) -> Rules:
        return get_rules(info.context.anyone.app, choose_language(info, language))

    @field("The score sheet of any position, such as a game on a real table.", cost=costs.SCORE)
    def score(self, info: Info, input: Annotated[PositionInput, about("The position.")]) -> Result:
        return score(info.context.caller.app, input)
