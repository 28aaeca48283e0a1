from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.kinds import MAX_CHEAP_BYTES, Classified, Move
from api.http.permissions import ManagesPlayers, MayWrite, Public
from api.http.replies import EVENT_STREAM, StreamResponse
from api.http.views import ApiView, LinkableView
from api.rest.openapi import operation
from games.accounts.links import Link, LinkInput
from games.common.errors import Code, Problem
from games.common.paging import Page
from games.play import log, reading, seen
from games.play.linking import create_link
from games.play.moves import play
from games.play.shapes.actions import PlayInput
from games.play.shapes.games import (
    Game,
    GameChanges,
    GamesQuery,
    GameSummary,
    SeenInput,
    VersionQuery,
)
from games.play.shapes.log import LogEntry, LogQuery, StreamQuery
from games.streams.games import LogFeed
from games.tables.creating import create_game
from games.tables.editing import edit_game
from games.tables.retention import delete_game
from games.tables.shapes import GameInput

IF_NONE_MATCH = OpenApiParameter(
    "If-None-Match", str, "header", description="An earlier `ETag`; 304 if nothing has changed."
)


class GamesView(ApiView):
    @operation(
        "list_games",
        {200: Page[GameSummary]},
        query=GamesQuery,
        cost=costs.GAMES,
        permission=Public,
    )
    def get(self, request: Request) -> Response:
        """List games, newest first. A player gets their own unless a filter names others."""
        return Response(reading.list_summaries(self.caller, self.read_query(GamesQuery)).to_page())

    @operation("create_game", {201: Game}, body=GameInput, idempotent=True, permission=MayWrite)
    def post(self, request: Request) -> Response:
        """Create a game. An app key seats its players outright; a player invites the others."""
        game = create_game(self.caller, self.read_body(GameInput))
        return Response(game, 201, headers={"Location": f"/api/v1/games/{game.id}"})


class GameView(ApiView):
    @operation(
        "get_game",
        {200: Game, 304: None},
        query=VersionQuery,
        parameters=[IF_NONE_MATCH],
        permission=Public,
    )
    def get(self, request: Request, game_id: str) -> Response:
        """Read a game as the caller may see it, now or at an earlier version."""
        game = reading.get_game(self.caller, game_id, self.read_query(VersionQuery).version)
        # Django's middleware adds an ETag only to an answer that may be stored.
        return Response(game, headers={"Cache-Control": "private, no-cache"})

    @operation("change_game", {200: Game}, body=GameChanges, permission=ManagesPlayers)
    def patch(self, request: Request, game_id: str) -> Response:
        """Replace a game's metadata."""
        return Response(edit_game(self.caller, game_id, self.read_body(GameChanges)))

    @operation("delete_game", {204: None}, permission=ManagesPlayers)
    def delete(self, request: Request, game_id: str) -> Response:
        """Delete an ended game for good, with its log and events. Ratings stay."""
        delete_game(self.caller, game_id)
        return Response(status=204)


class ActionsView(ApiView):
    @classmethod
    def classify_post(
        cls, environ: Mapping[str, Any], kwargs: Mapping[str, str], body: bytes
    ) -> Classified:
        key = environ.get("HTTP_IDEMPOTENCY_KEY")
        return Move(kwargs["game_id"], key, is_cheap=len(body) <= MAX_CHEAP_BYTES)

    @operation("play", {200: Game}, body=PlayInput, idempotent=True, permission=MayWrite)
    def post(self, request: Request, game_id: str) -> Response:
        """Play 1 to 32 actions for the caller's seat: all of them, or none."""
        return Response(play(self.caller, game_id, self.read_body(PlayInput)))


class LogView(ApiView):
    @operation("list_log_entries", {200: Page[LogEntry]}, query=LogQuery, permission=Public)
    def get(self, request: Request, game_id: str) -> Response:
        """List what has happened, oldest first."""
        return Response(log.list_entries(self.caller, game_id, self.read_query(LogQuery)).to_page())


LAST_EVENT_ID = OpenApiParameter(
    "Last-Event-ID", int, "header", description="Resume after this version. It overrides `after`."
)
ANSWERS = {
    (200, EVENT_STREAM): OpenApiResponse(
        str, "Each event's id is a version, and its data a LogEntry."
    ),
    204: OpenApiResponse(None, "The game has ended, and there is nothing left to send."),
}


class StreamView(LinkableView):
    @operation(
        "stream_log", ANSWERS, query=StreamQuery, parameters=[LAST_EVENT_ID], permission=Public
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Follow the log as Server-Sent Events, until the game ends. Heartbeats are comments."""
        query = self.read_query(StreamQuery)
        try:
            query = StreamQuery.read({"after": request.headers.get("Last-Event-ID") or query.after})
        except Problem:
            raise Problem(Code.INVALID_REQUEST, "Last-Event-ID must be a version.") from None
        feed = LogFeed(self.caller, game_id, query.after)
        first_id = feed.cursor if "link" in request.query_params else None
        # A 204 is what tells an EventSource to stop reconnecting.
        return HttpResponse(status=204) if feed.is_over else StreamResponse(feed, first_id)


class SeenView(ApiView):
    @operation("mark_seen", {200: Game}, body=SeenInput, permission=MayWrite)
    def post(self, request: Request, game_id: str) -> Response:
        """Mark the version that the player has seen, for all of their devices."""
        return Response(seen.mark_seen(self.caller, game_id, self.read_body(SeenInput)))


class LinksView(ApiView):
    @operation("create_link", {201: Link}, body=LinkInput)
    def post(self, request: Request) -> Response:
        """Get a short-lived address of one stream or picture, for an `EventSource` or `<img>`."""
        return Response(create_link(self.caller, self.read_body(LinkInput)), 201)
