from django.utils.http import parse_etags
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.openapi import operation
from api.views import ApiView
from games.queries import games, log
from games.shapes.actions import PlayInput
from games.shapes.games import Game, GamesQuery, GameSummary, VersionQuery
from games.shapes.log import LogEntry, LogQuery
from games.shapes.pages import Page
from games.shapes.tables import GameInput
from games.usecases.play import play
from games.usecases.tables import create_game

IF_NONE_MATCH = OpenApiParameter(
    "If-None-Match", str, "header", description="An earlier `ETag`; 304 if nothing has changed."
)


class GamesView(ApiView):
    @operation("list_games", {200: Page[GameSummary]}, query=GamesQuery)
    def get(self, request: Request) -> Response:
        """List games, last changed first. A player gets their own unless a filter names others."""
        return Response(games.list_summaries(self.caller, self.read_query(GamesQuery)).to_page())

    @operation("create_game", {201: Game}, body=GameInput, idempotent=True)
    def post(self, request: Request) -> Response:
        """Create a game. An app key seats its players outright; a player invites the others."""
        game = create_game(self.caller, self.read_body(GameInput))
        return Response(game, 201, headers={"Location": f"/api/v1/games/{game.id}"})


class GameView(ApiView):
    @operation("get_game", {200: Game, 304: None}, query=VersionQuery, parameters=[IF_NONE_MATCH])
    def get(self, request: Request, game_id: str) -> Response:
        """Read a game as the caller may see it, now or at an earlier version."""
        found = games.find_game(self.caller, game_id, self.read_query(VersionQuery))
        headers = {"ETag": f'"{found.tag}"', "Cache-Control": "private, no-cache"}
        # A proxy that compresses the answer marks its tag as weak.
        known = {
            tag.removeprefix("W/") for tag in parse_etags(request.headers.get("If-None-Match", ""))
        }
        if known & {headers["ETag"], "*"}:
            return Response(status=304, headers=headers)
        return Response(found.show(), headers=headers)


class ActionsView(ApiView):
    @operation("play", {200: Game}, body=PlayInput, idempotent=True)
    def post(self, request: Request, game_id: str) -> Response:
        """Play 1 to 32 actions for the caller's seat: all of them, or none."""
        return Response(play(self.caller, game_id, self.read_body(PlayInput)))


class LogView(ApiView):
    @operation("list_log_entries", {200: Page[LogEntry]}, query=LogQuery)
    def get(self, request: Request, game_id: str) -> Response:
        """List what has happened, oldest first."""
        return Response(log.list_entries(self.caller, game_id, self.read_query(LogQuery)).to_page())
