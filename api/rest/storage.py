from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsPlayer, ManagesPlayers, ReadsPlayers
from api.http.views import ApiView
from api.rest.openapi import operation
from games.common.paging import Page, PageQuery
from games.storage import values
from games.storage.shapes import Data, DataInput, DataSummary

CONDITIONS = [
    OpenApiParameter("If-Match", str, "header", description="412 unless the value has this tag."),
    OpenApiParameter("If-None-Match", str, "header", description="With `*`, 412 if it exists."),
]


class DataListView(ApiView):
    @operation("list_data", {200: Page[DataSummary]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List the keys of the caller's values."""
        return Response(values.list_data(self.caller, self.read_query(PageQuery)).to_page())


class DataView(ApiView):
    @operation("get_data", {200: Data})
    def get(self, request: Request, key: str) -> Response:
        """Read one of the caller's values."""
        data = values.get_data(self.caller, key)
        return Response(data, headers={"ETag": data.etag})

    @operation(
        "put_data",
        {200: Data, 201: Data},
        body=DataInput,
        permission=IsPlayer,
        parameters=CONDITIONS,
    )
    def put(self, request: Request, key: str) -> Response:
        """Keep a value, such as settings or a saved game, for all of the caller's devices."""
        body, condition = self.read_body(DataInput), _read_condition(request)
        data, is_new = values.put_data(self.caller, key, body, condition)
        return Response(data, 201 if is_new else 200, headers={"ETag": data.etag})

    @operation("delete_data", {204: None}, permission=IsPlayer, parameters=CONDITIONS)
    def delete(self, request: Request, key: str) -> Response:
        """Delete one of the caller's values."""
        values.delete_data(self.caller, key, _read_condition(request))
        return Response(status=204)


class PlayerDataView(ApiView):
    @operation("get_player_data", {200: Data}, permission=ReadsPlayers)
    def get(self, request: Request, player_id: str, key: str) -> Response:
        """Read a value that the app has stored for a player."""
        data = values.get_player_data(self.caller, player_id, key)
        return Response(data, headers={"ETag": data.etag})

    @operation(
        "put_player_data",
        {200: Data, 201: Data},
        body=DataInput,
        permission=ManagesPlayers,
        parameters=CONDITIONS,
    )
    def put(self, request: Request, player_id: str, key: str) -> Response:
        """Keep a value that the player can read but not change, such as their coins."""
        body, condition = self.read_body(DataInput), _read_condition(request)
        data, is_new = values.put_player_data(self.caller, player_id, key, body, condition)
        return Response(data, 201 if is_new else 200, headers={"ETag": data.etag})

    @operation("delete_player_data", {204: None}, permission=ManagesPlayers, parameters=CONDITIONS)
    def delete(self, request: Request, player_id: str, key: str) -> Response:
        """Delete a value that the app has stored for a player."""
        values.delete_player_data(self.caller, player_id, key, _read_condition(request))
        return Response(status=204)


def _read_condition(request: Request) -> values.Condition:
    return values.Condition(request.headers.get("If-Match"), request.headers.get("If-None-Match"))
