from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsPlayer, Moderates, ReadsReports
from api.http.views import ApiView
from api.rest.openapi import operation
from games.accounts.callers import find_player
from games.common.enums import Actor
from games.common.paging import Page, PageQuery
from games.moderation import bans, blocking, reports, sanctions
from games.moderation.shapes import (
    BlockedPlayer,
    Report,
    ReportInput,
    ReportsQuery,
    SanctionInput,
    Verdict,
)
from games.moderation.voiding import void_player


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
    @operation("list_reports", {200: Page[Report]}, query=ReportsQuery, permission=ReadsReports)
    def get(self, request: Request) -> Response:
        """List the reports of the app's players, newest first."""
        return Response(reports.list_reports(self.caller, self.read_query(ReportsQuery)).to_page())

    @operation(
        "create_report", {201: Report}, body=ReportInput, idempotent=True, permission=IsPlayer
    )
    def post(self, request: Request) -> Response:
        """Report a player to the app and its operators."""
        return Response(reports.create_report(self.caller, self.read_body(ReportInput)), 201)


class ReportView(ApiView):
    @operation("change_report", {200: Report}, body=Verdict, permission=Moderates)
    def patch(self, request: Request, report_id: str) -> Response:
        """Dismiss a report, or close it by renaming, muting or banning its player."""
        return Response(sanctions.change_report(self.caller, report_id, self.read_body(Verdict)))


class MuteView(ApiView):
    @operation("mute_player", {204: None}, body=SanctionInput, permission=Moderates)
    def put(self, request: Request, player_id: str) -> Response:
        """Keep a player from sending messages and from changing their name."""
        sanctions.mute(find_player(self.caller.app, player_id), self.read_body(SanctionInput))
        return Response(status=204)

    @operation("unmute_player", {204: None}, permission=Moderates)
    def delete(self, request: Request, player_id: str) -> Response:
        """Lift a mute."""
        sanctions.unmute(find_player(self.caller.app, player_id))
        return Response(status=204)


class BanView(ApiView):
    @operation("ban_player", {204: None}, body=SanctionInput, permission=Moderates)
    def put(self, request: Request, player_id: str) -> Response:
        """Forfeit the player's running games. They can then only export and delete their data."""
        bans.ban(find_player(self.caller.app, player_id), self.read_body(SanctionInput), Actor.APP)
        return Response(status=204)

    @operation("unban_player", {204: None}, permission=Moderates)
    def delete(self, request: Request, player_id: str) -> Response:
        """Lift a ban. Forfeited games stay as they are."""
        bans.unban(find_player(self.caller.app, player_id))
        return Response(status=204)


class VoidView(ApiView):
    @operation("void_games", {202: None}, permission=Moderates)
    def post(self, request: Request, player_id: str) -> Response:
        """Void a cheat's rated games. An erased player's id works for 30 days."""
        self.read_nothing()
        void_player(self.caller.app, player_id)
        return Response(status=202)
