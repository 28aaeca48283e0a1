"""Pictures of games."""

from typing import Annotated

import strawberry

from api.graphql.core.arguments import GameId, about
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.http import costs
from games.pictures.drawing import draw_game
from games.play.shapes.games import VersionQuery


@strawberry.type
class Query:
    @field("A picture of a game's board, as an SVG document.", cost=costs.PICTURE)
    def board_svg(
        self,
        info: Info,
        game_id: GameId,
        version: Annotated[int | None, about("Draw it as it stood at this version.")] = None,
    ) -> str | None:
        return draw_game(info.context.anyone, game_id, VersionQuery.read({"version": version}))
