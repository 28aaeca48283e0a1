"""Messages."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import GameId, IdempotencyKey, about
from api.graphql.core.blocking import off_the_loop
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose, extend
from api.http.permissions import IsPlayer
from games.chat.messages import list_messages, send_message
from games.chat.shapes import Message, MessageInput
from games.common.paging import DEFAULT_PAGE_SIZE
from games.play.shapes.games import Game

expose(Game, Message, MessageInput)


@extend(Game)
class GameEdges:
    @field("For its players and the app key: what was said, newest first.", loads=2, per_item=1)
    def messages(
        self, root: Game, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[Message] | None:
        list_page = partial(list_messages, info.context.caller, root.id)
        return off_the_loop(lambda: Connection.page(list_page, first, after))


@strawberry.type
class Mutation:
    @field("Say something to the other players of a game.", IsPlayer)
    def send_message(
        self,
        info: Info,
        game_id: GameId,
        input: Annotated[MessageInput, about("What to say.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Message:
        return send_message(info.context.with_key(idempotency_key), game_id, input)
