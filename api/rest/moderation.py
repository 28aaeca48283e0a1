from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsAppKey, IsPlayer
from api.http.views import ApiView
from api.rest.openapi import operation
from games.common.paging import Page, PageQuery
from games.moderation import blocking, reports
from games.moderation.shapes import BlockedPlayer, Report, ReportInput


class BlocksView(ApiView):
    @operation("list_blocks", {200: Page[BlockedPlayer]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List the players whom the caller has blocked, newest first."""
        return Response(blocking.list_blocks(self.caller, self.read_query(PageQuery)).to_page())


class BlockView(ApiView):
    @operation("block_player", {204: None}, permission=IsPlayer)
    def put(self, request: Request, player_id: str) -> Response:
        """Have no invitation, match, rematch or message with this player. They are not told."""
        self.read_nothing()
        blocking.block(self.caller, player_id)
        return Response(status=204)

    @operation("unblock_player", {204: None}, permission=IsPlayer)
    def delete(self, request: Request, player_id: str) -> Response:
        """Lift a block."""
        blocking.unblock(self.caller, player_id)
        return Response(status=204)


class ReportsView(ApiView):
    @operation("list_reports", {200: Page[Report]}, query=PageQuery, permission=IsAppKey)
    def get(self, request: Request) -> Response:
        """List the reports of the app's players, newest first."""
        return Response(reports.list_reports(self.caller, self.read_query(PageQuery)).to_page())

    @operation(
        "create_report", {201: Report}, body=ReportInput, idempotent=True, permission=IsPlayer
    )
    def post(self, request: Request) -> Response:
        """Report a player to the app and its operators."""
        return Response(reports.create_report(self.caller, self.read_body(ReportInput)), 201)
