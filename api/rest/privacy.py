from rest_framework.request import Request

from api.http import costs
from api.http.permissions import OwnsAccount, ReadsPlayers
from api.http.replies import LongResponse
from api.http.views import ApiView
from api.rest.openapi import operation
from games.privacy.export import export_me, export_player
from games.privacy.shapes import PlayerExport


class ExportView(ApiView):
    @operation("export_player", {200: PlayerExport}, permission=ReadsPlayers, cost=costs.EXPORT)
    def get(self, request: Request, player_id: str) -> LongResponse:
        """Read all that is held on one player."""
        return LongResponse(export_player(self.caller, player_id), "application/json")


class MyExportView(ApiView):
    @operation(
        "export_me",
        {200: PlayerExport},
        cost=costs.EXPORT,
        permission=OwnsAccount,
        even_if_banned=True,
    )
    def get(self, request: Request) -> LongResponse:
        """Read all that is held on you."""
        return LongResponse(export_me(self.caller), "application/json")
