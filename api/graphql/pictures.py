"""Pictures of games."""

from typing import Annotated

import strawberry
import strawberry_django

from api.graphql.arguments import GameId, about
from api.graphql.context import Info
from games.queries.pictures import draw_game
from games.shapes.games import VersionQuery


@strawberry.type
class Query:
    @strawberry_django.field(description="A picture of a game's board, as an SVG document.")
    def board_svg(
        self,
        info: Info,
        game_id: GameId,
        version: Annotated[int | None, about("Draw it as it stood at this version.")] = None,
    ) -> str | None:
        return draw_game(info.context.caller, game_id, VersionQuery.read({"version": version}))
