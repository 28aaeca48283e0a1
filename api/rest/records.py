from rest_framework.request import Request
from rest_framework.response import Response

from api.parsing import read_json
from api.rest.openapi import operation
from api.views import ApiView
from games.queries.records import export_record
from games.records import read_record
from games.shapes.games import Game
from games.shapes.records import Record
from games.usecases.records import import_record


class RecordView(ApiView):
    @operation("export_record", {200: Record})
    def get(self, request: Request, game_id: str) -> Response:
        """Export an ended game as one self-contained file."""
        record = export_record(self.caller, game_id)
        return Response(
            record, headers={"Content-Disposition": f'attachment; filename="{record.id}.json"'}
        )


class RecordsView(ApiView):
    @operation("import_record", {201: Game}, body=Record, idempotent=True)
    def post(self, request: Request) -> Response:
        """Replay a record and store it, with nobody in its seats."""
        return Response(import_record(self.caller, read_record(read_json(request.body))), 201)
