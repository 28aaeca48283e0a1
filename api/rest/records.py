from drf_spectacular.utils import OpenApiResponse
from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.parsing import read_json
from api.http.permissions import IsPlayer, ManagesPlayers, Public
from api.http.replies import LongResponse
from api.http.views import ApiView
from api.rest.openapi import operation
from games.offline.uploads import UploadInput, upload_game
from games.play.shapes.games import Game
from games.records.checking import read_record
from games.records.exporting import export_record
from games.records.importing import import_record
from games.records.shapes import Record
from games.records.streaming import RecordsQuery, export_records

JSON_LINES = "application/x-ndjson"
# Some client generators refuse a route that offers no text or JSON.
AS_TEXT = "text/plain"
LINES = OpenApiResponse(
    str,
    "On each line a `Record`, with its `finished_at`, `scenario`, `stars`, `ladder`, `season`, "
    "`challenge`, `tournament` and `round`.",
)


class RecordView(ApiView):
    @operation("export_record", {200: Record}, cost=costs.RECORD, permission=Public)
    def get(self, request: Request, game_id: str) -> Response:
        """Export an ended game as one self-contained file."""
        record = export_record(self.caller, game_id)
        return Response(
            record, headers={"Content-Disposition": f'attachment; filename="{record.id}.json"'}
        )


class RecordsView(ApiView):
    @operation(
        "export_records",
        {(200, JSON_LINES): LINES, (200, AS_TEXT): LINES},
        query=RecordsQuery,
        permission=Public,
        cost=costs.EXPORT,
    )
    def get(self, request: Request) -> LongResponse:
        """Stream ended games, oldest first: all for an app key alone, and else the public ones."""
        lines = export_records(self.caller, self.read_query(RecordsQuery))
        wants_text = request.headers.get("Accept") == AS_TEXT
        return LongResponse(lines, f"{AS_TEXT}; charset=utf-8" if wants_text else JSON_LINES)

    @operation(
        "import_record",
        {201: Game},
        body=Record,
        idempotent=True,
        permission=ManagesPlayers,
        cost=costs.RECORD,
    )
    def post(self, request: Request) -> Response:
        """Replay a record and store it, with nobody in its seats."""
        return Response(import_record(self.caller, read_record(read_json(request.body))), 201)


class MyGamesView(ApiView):
    @operation(
        "upload_game",
        {200: Game, 201: Game},
        body=UploadInput,
        permission=IsPlayer,
        cost=costs.RECORD,
    )
    def post(self, request: Request) -> Response:
        """Add a game that was played offline to the caller's games. A repeat gives the same."""
        game, is_new = upload_game(self.caller, self.read_body(UploadInput))
        return Response(game, 201 if is_new else 200)
