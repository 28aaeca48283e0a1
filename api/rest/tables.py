from collections.abc import Callable

from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.permissions import IsPlayer, ManagesPlayers, MayWrite
from api.http.views import ApiView
from api.rest.openapi import operation
from games.accounts.callers import Caller
from games.play.shapes.games import Game
from games.tables import leaving, rematches, retries, seating, timeouts, vacations
from games.tables.shapes import BotsInput, Invite, RetryInput, Vacation, VacationInput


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


class TimeOutView(TableView):
    @operation("time_out_game", {200: Game}, idempotent=True, permission=ManagesPlayers)
    def post(self, request: Request, game_id: str) -> Response:
        """In a scripted game, make the running clock expire at once."""
        return self.change(timeouts.time_out, game_id)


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
        "retry_game",
        {201: Game},
        body=RetryInput,
        idempotent=True,
        permission=IsPlayer,
        cost=costs.RETRY,
    )
    def post(self, request: Request, game_id: str) -> Response:
        """Play on from one of your turns of a finished game, against bots and with a new deck."""
        return Response(retries.retry(self.caller, game_id, self.read_body(RetryInput)), 201)


class InviteView(ApiView):
    @operation("get_invite", {200: Invite})
    def get(self, request: Request, code: str) -> Response:
        """Look at the table that has this invite code, before joining it."""
        return Response(seating.preview_invite(self.caller, code))


class VacationView(ApiView):
    @operation("get_vacation", {200: Vacation})
    def get(self, request: Request) -> Response:
        """Read the caller's vacation, and how much of the year's allowance is left."""
        return Response(vacations.get_vacation(self.caller))

    @operation("set_vacation", {200: Vacation}, body=VacationInput, permission=IsPlayer)
    def put(self, request: Request) -> Response:
        """Stop your clocks in games whose turns last a day or more, except in tournaments."""
        return Response(vacations.set_vacation(self.caller, self.read_body(VacationInput)))

    @operation("end_vacation", {204: None}, permission=IsPlayer)
    def delete(self, request: Request) -> Response:
        """End your vacation now."""
        vacations.end_vacation(self.caller)
        return Response(status=204)
