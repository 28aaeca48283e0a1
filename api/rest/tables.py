from collections.abc import Callable

from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsPlayer, MayWrite
from api.http.views import ApiView
from api.rest.openapi import operation
from games.accounts.callers import Caller
from games.play.shapes.games import Game
from games.tables import leaving, rematches, retries, seating
from games.tables.shapes import BotsInput, RetryInput


class TableView(ApiView):
    def change(self, use_case: Callable[[Caller, str], Game], game_id: str) -> Response:
        self.read_nothing()
        return Response(use_case(self.caller, game_id))


class JoinView(TableView):
    @operation("join_game", {200: Game}, idempotent=True, permission=MayWrite)
    def post(self, request: Request, game_id: str) -> Response:
        """Accept an invitation or take an open seat. Joining again gives the same seat."""
        return self.change(seating.join, game_id)


class LeaveView(TableView):
    @operation("leave_game", {200: Game}, idempotent=True, permission=MayWrite)
    def post(self, request: Request, game_id: str) -> Response:
        """Give up a seat, or decline an invitation, before the game starts."""
        return self.change(leaving.leave, game_id)


class ResignView(TableView):
    @operation("resign_game", {200: Game}, idempotent=True, permission=MayWrite)
    def post(self, request: Request, game_id: str) -> Response:
        """Leave an active game, and rank below all who stay."""
        return self.change(leaving.resign, game_id)


class AbortView(TableView):
    @operation("abort_game", {200: Game}, idempotent=True, permission=MayWrite)
    def post(self, request: Request, game_id: str) -> Response:
        """End a game with no result: the app at any time, its creator while it waits."""
        return self.change(leaving.abort, game_id)


class JoinByCodeView(TableView):
    @operation("join_by_code", {200: Game}, idempotent=True, permission=IsPlayer)
    def post(self, request: Request, code: str) -> Response:
        """Join the game that has this invite code, in any letter case."""
        return self.change(seating.join_by_code, code)


class RematchView(TableView):
    @operation("rematch", {200: Game}, idempotent=True, permission=MayWrite)
    def post(self, request: Request, game_id: str) -> Response:
        """Play again with the same seats and options. All who ask get the same new game."""
        return self.change(rematches.rematch, game_id)


class BotsView(ApiView):
    @operation("add_bots", {200: Game}, body=BotsInput, idempotent=True, permission=MayWrite)
    def post(self, request: Request, game_id: str) -> Response:
        """For the app or the game's creator: fill open seats with bots."""
        return Response(seating.add_bots(self.caller, game_id, self.read_body(BotsInput)))


class RetryView(ApiView):
    @operation(
        "retry_game", {201: Game}, body=RetryInput, idempotent=True, permission=IsPlayer, cost=5
    )
    def post(self, request: Request, game_id: str) -> Response:
        """Play on from one of your turns of a finished game, against bots and with a new deck."""
        return Response(retries.retry(self.caller, game_id, self.read_body(RetryInput)), 201)
