from rest_framework.request import Request
from rest_framework.response import Response

from api import callers, limits
from api.rest.openapi import operation
from api.views import ApiView
from games.queries.exports import export_player
from games.queries.players import get_me, get_player, list_players
from games.shapes.exports import PlayerExport
from games.shapes.pages import Page, PageQuery
from games.shapes.players import (
    Guest,
    GuestInput,
    Me,
    PlayerDetails,
    PlayerInput,
    Token,
    TokenInput,
)
from games.usecases import guests, players
from games.usecases.erasure import erase_player


class PlayersView(ApiView):
    @operation("list_players", {200: Page[PlayerDetails]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List the app's players, newest first."""
        return Response(list_players(self.caller, self.read_query(PageQuery)).to_page())


class GuestsView(ApiView):
    authentication_classes = ()

    @operation("sign_up", {201: Guest}, body=GuestInput)
    def post(self, request: Request) -> Response:
        """With no credential, become a player of an app that allows guests."""
        limits.charge_stranger(self.visit.address)
        return Response(callers.admit_guest(self.visit, self.read_body(GuestInput)), 201)


class PlayerView(ApiView):
    @operation("get_player", {200: PlayerDetails})
    def get(self, request: Request, player_id: str) -> Response:
        """Read one of the app's players."""
        return Response(get_player(self.caller, player_id))

    @operation("put_player", {200: PlayerDetails, 201: PlayerDetails}, body=PlayerInput)
    def put(self, request: Request, player_id: str) -> Response:
        """Create or replace a player, under the id that the app already has for that user."""
        player, created = players.put_player(self.caller, player_id, self.read_body(PlayerInput))
        return Response(player, 201 if created else 200)

    @operation("erase_player", {204: None})
    def delete(self, request: Request, player_id: str) -> Response:
        """Forfeit the player's running games, and erase their id, name and birth date for good."""
        erase_player(self.caller, player_id)
        return Response(status=204)


class ExportView(ApiView):
    @operation("export_player", {200: PlayerExport})
    def get(self, request: Request, player_id: str) -> Response:
        """Read all that is held on one player."""
        return Response(export_player(self.caller, player_id))


class TokensView(ApiView):
    @operation("issue_token", {201: Token}, body=TokenInput)
    def post(self, request: Request, player_id: str) -> Response:
        """Issue a token that acts as this player and nothing more."""
        return Response(
            players.issue_token(self.caller, player_id, self.read_body(TokenInput)), 201
        )

    @operation("revoke_tokens", {204: None})
    def delete(self, request: Request, player_id: str) -> Response:
        """Revoke all of this player's tokens."""
        players.revoke_tokens(self.caller, player_id)
        return Response(status=204)


class MeView(ApiView):
    @operation("get_me", {200: Me})
    def get(self, request: Request) -> Response:
        """Tell who the credential belongs to."""
        return Response(get_me(self.caller))


class MyTokenView(ApiView):
    @operation("renew_my_token", {201: Token})
    def post(self, request: Request) -> Response:
        """For a guest: get a fresh token. The old one works until it expires or is revoked."""
        self.read_nothing()
        return Response(guests.renew_token(self.caller), 201)

    @operation("revoke_my_token", {204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the token that this request is sent with."""
        players.revoke_own_token(self.caller)
        return Response(status=204)
