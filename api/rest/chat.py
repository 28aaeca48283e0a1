from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsPlayer
from api.http.views import ApiView
from api.rest.openapi import operation
from games.chat.messages import list_messages, send_message
from games.chat.shapes import Message, MessageInput
from games.common.paging import Page, PageQuery


class MessagesView(ApiView):
    @operation("list_messages", {200: Page[Message]}, query=PageQuery)
    def get(self, request: Request, game_id: str) -> Response:
        """For a game's players and the app key: list what was said, newest first."""
        return Response(list_messages(self.caller, game_id, self.read_query(PageQuery)).to_page())

    @operation(
        "send_message", {201: Message}, body=MessageInput, idempotent=True, permission=IsPlayer
    )
    def post(self, request: Request, game_id: str) -> Response:
        """Say something to the other players of a game."""
        return Response(send_message(self.caller, game_id, self.read_body(MessageInput)), 201)
