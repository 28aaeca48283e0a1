from collections.abc import Callable

from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.openapi import operation
from api.views import ApiView
from games.access import Caller
from games.shapes.games import Game
from games.usecases import leaving, tables


class TableView(ApiView):
    def change(self, use_case: Callable[[Caller, str], Game], game_id: str) -> Response:
        self.read_nothing()
        return Response(use_case(self.caller, game_id))


class JoinView(TableView):
    @operation("join_game", {200: Game}, idempotent=True)
    def post(self, request: Request, game_id: str) -> Response:
        """Accept an invitation or take an open seat. Joining again gives the same seat."""
        return self.change(tables.join, game_id)


class LeaveView(TableView):
    @operation("leave_game", {200: Game}, idempotent=True)
    def post(self, request: Request, game_id: str) -> Response:
        """Give up a seat, or decline an invitation, before the game starts."""
        return self.change(leaving.leave, game_id)


class ResignView(TableView):
    @operation("resign_game", {200: Game}, idempotent=True)
    def post(self, request: Request, game_id: str) -> Response:
        """Leave an active game, and rank below all who stay."""
        return self.change(leaving.resign, game_id)


class AbortView(TableView):
    @operation("abort_game", {200: Game}, idempotent=True)
    def post(self, request: Request, game_id: str) -> Response:
        """End a game with no result: the app at any time, its creator while it waits."""
        return self.change(leaving.abort, game_id)
