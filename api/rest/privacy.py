from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsAppKey, OwnsAccount
from api.http.replies import LongResponse
from api.http.views import ApiView
from api.rest.openapi import operation
from games.moderation import bans
from games.privacy.export import export_me, export_player
from games.privacy.shapes import PlayerExport


class ExportView(ApiView):
    @operation("export_player", {200: PlayerExport}, permission=IsAppKey, cost=50)
    def get(self, request: Request, player_id: str) -> LongResponse:
        """Read all that is held on one player."""
        return LongResponse(export_player(self.caller, player_id), "application/json")


class MyExportView(ApiView):
    @operation(
        "export_me", {200: PlayerExport}, cost=50, permission=OwnsAccount, even_if_banned=True
    )
    def get(self, request: Request) -> LongResponse:
        """Read all that is held on you."""
        return LongResponse(export_me(self.caller), "application/json")


class BanView(ApiView):
    @operation("ban_player", {204: None}, permission=IsAppKey)
    def put(self, request: Request, player_id: str) -> Response:
        """Forfeit the player's running games. They can then only export and delete their data."""
        self.read_nothing()
        bans.ban_player(self.caller, player_id)
        return Response(status=204)

    @operation("unban_player", {204: None}, permission=IsAppKey)
    def delete(self, request: Request, player_id: str) -> Response:
        """Lift a ban. Forfeited games stay as they are."""
        bans.unban_player(self.caller, player_id)
        return Response(status=204)
