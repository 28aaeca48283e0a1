from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.permissions import (
    IsPlayer,
    ManagesApp,
    ManagesPlayers,
    OwnsAccount,
    Public,
    ReadsApp,
    ReadsPlayers,
    SignedInRecently,
)
from api.http.views import ApiView
from api.rest.openapi import operation
from games.accounts import keys, players, usage
from games.accounts.apps import change_own_app, get_settings
from games.accounts.shapes.apps import AppSettings, AppSettingsInput
from games.accounts.shapes.players import (
    Me,
    PlayerChanges,
    PlayerDetails,
    PlayerInput,
    PlayersQuery,
    ProfileChanges,
)
from games.accounts.shapes.sessions import Token, TokenInput
from games.accounts.tokens import issue_token, revoke_tokens
from games.common.paging import Page, PageQuery
from games.moderation import shielding
from games.privacy.erasure import erase_me, erase_player


class AppView(ApiView):
    @operation("get_app", {200: AppSettings}, permission=ReadsApp)
    def get(self, request: Request) -> Response:
        """Read the app's settings."""
        return Response(get_settings(self.caller.app))

    @operation("change_app", {200: AppSettings}, body=AppSettingsInput, permission=ManagesApp)
    def patch(self, request: Request) -> Response:
        """Change the app's settings, such as guests, sign-in, chat, web sites and clocks."""
        return Response(change_own_app(self.caller, self.read_body(AppSettingsInput)))


class KeysView(ApiView):
    @operation("list_keys", {200: Page[keys.Key]}, query=PageQuery, permission=ReadsApp)
    def get(self, request: Request) -> Response:
        """List the app's keys, newest first."""
        return Response(keys.list_keys(self.caller, self.read_query(PageQuery)).to_page())

    @operation("create_key", {201: keys.KeyWithSecret}, body=keys.KeyInput, permission=ManagesApp)
    def post(self, request: Request) -> Response:
        """Make another key. Its secret is shown only this once."""
        return Response(keys.create_key(self.caller, self.read_body(keys.KeyInput)), 201)


class KeyView(ApiView):
    @operation("revoke_key", {204: None}, permission=ManagesApp)
    def delete(self, request: Request, key_id: str) -> Response:
        """Revoke a key at once. Another key with `manage` must have all of its scopes."""
        keys.revoke_own_key(self.caller, key_id)
        return Response(status=204)


class UsageView(ApiView):
    @operation(
        "get_usage",
        {200: usage.Usage},
        query=usage.UsageQuery,
        permission=ReadsApp,
        cost=costs.USAGE,
    )
    def get(self, request: Request) -> Response:
        """Read the app's requests and games by day."""
        return Response(usage.read_usage(self.caller, self.read_query(usage.UsageQuery)))


class PlayersView(ApiView):
    @operation(
        "list_players", {200: Page[PlayerDetails]}, query=PlayersQuery, permission=ReadsPlayers
    )
    def get(self, request: Request) -> Response:
        """List the app's players, newest first."""
        return Response(players.list_players(self.caller, self.read_query(PlayersQuery)).to_page())


class PlayerView(ApiView):
    @operation("get_player", {200: PlayerDetails}, permission=Public)
    def get(self, request: Request, player_id: str) -> Response:
        """Read one of the app's players."""
        return Response(players.get_player(self.caller, player_id))

    @operation(
        "put_player",
        {200: PlayerDetails, 201: PlayerDetails},
        body=PlayerInput,
        permission=ManagesPlayers,
    )
    def put(self, request: Request, player_id: str) -> Response:
        """Create or replace a player, under the id that the app already has for that user."""
        player, created = shielding.put_player(self.caller, player_id, self.read_body(PlayerInput))
        return Response(player, 201 if created else 200)

    @operation("change_player", {200: PlayerDetails}, body=PlayerChanges, permission=ManagesPlayers)
    def patch(self, request: Request, player_id: str) -> Response:
        """Change a player's profile, expansions or restriction, or make a guest a full player."""
        return Response(
            shielding.change_player(self.caller, player_id, self.read_body(PlayerChanges))
        )

    @operation("erase_player", {204: None}, permission=ManagesPlayers)
    def delete(self, request: Request, player_id: str) -> Response:
        """Forfeit the player's running games, and erase their id, name and birth date for good."""
        erase_player(self.caller, player_id)
        return Response(status=204)


class TokensView(ApiView):
    @operation("issue_token", {201: Token}, body=TokenInput, permission=ManagesPlayers)
    def post(self, request: Request, player_id: str) -> Response:
        """Issue a token that acts as this player and nothing more."""
        return Response(issue_token(self.caller, player_id, self.read_body(TokenInput)), 201)

    @operation("revoke_tokens", {204: None}, permission=ManagesPlayers)
    def delete(self, request: Request, player_id: str) -> Response:
        """Revoke all of this player's tokens and refresh tokens."""
        revoke_tokens(self.caller, player_id)
        return Response(status=204)


class MeView(ApiView):
    @operation("get_me", {200: Me})
    def get(self, request: Request) -> Response:
        """Tell who the credential belongs to."""
        return Response(players.get_me(self.caller))

    @operation("change_me", {200: Me}, body=ProfileChanges, permission=IsPlayer)
    def patch(self, request: Request) -> Response:
        """Change your profile. A backend's player gets a new name only from that backend."""
        changes = self.read_body(ProfileChanges)
        if changes.name:
            OwnsAccount().check(self.caller)
        return Response(players.change_me(self.caller, changes))

    @operation("erase_me", {204: None}, permission=SignedInRecently, even_if_banned=True)
    def delete(self, request: Request) -> Response:
        """Delete your account for good."""
        erase_me(self.caller)
        return Response(status=204)
