from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.openapi import operation
from api.views import ApiView
from games.queries.players import get_me, get_player
from games.shapes.players import Me, Player, PlayerInput, Token, TokenInput
from games.usecases import players


class PlayerView(ApiView):
    @operation("get_player", {200: Player})
    def get(self, request: Request, player_id: str) -> Response:
        """Read one of the app's players."""
        return Response(get_player(self.caller, player_id))

    @operation("put_player", {200: Player, 201: Player}, body=PlayerInput)
    def put(self, request: Request, player_id: str) -> Response:
        """Create or replace a player, under the id that the app already has for that user."""
        player, created = players.put_player(self.caller, player_id, self.read_body(PlayerInput))
        return Response(player, 201 if created else 200)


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
    @operation("revoke_my_token", {204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the token that this request is sent with."""
        players.revoke_own_token(self.caller)
        return Response(status=204)
