from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from api.http import limits, newcomers
from api.http.kinds import ORDINARY, SIGN_IN, Classified
from api.http.parsing import peek_json
from api.http.permissions import IsPlayer, MayGrantAccess, OwnsAccount, SignedInRecently
from api.http.views import ApiView
from api.rest.openapi import operation
from games.accounts import access_tokens, identities, sessions
from games.accounts.shapes.players import Me
from games.accounts.shapes.sessions import (
    AccessToken,
    AccessTokenInput,
    Guest,
    GuestInput,
    Identity,
    IdentityInput,
    MySession,
    NewAccessToken,
    Session,
    SessionInput,
    Token,
)
from games.common.paging import Page, PageQuery
from games.moderation import shielding

SIGN_UP_KEY = OpenApiParameter("Idempotency-Key", str, "header", description=newcomers.ABOUT_KEY)


class GuestsView(ApiView):
    authentication_classes = ()

    @operation("sign_up", {201: Guest}, body=GuestInput, permission=None, parameters=[SIGN_UP_KEY])
    def post(self, request: Request) -> Response:
        """With no credential, become a player of an app that allows guests."""
        limits.charge_anonymous(self.sender.address)
        key = request.headers.get("Idempotency-Key")
        return Response(newcomers.admit_guest(self.sender, self.read_body(GuestInput), key), 201)


class SignInView(ApiView):
    @classmethod
    def classify_post(
        cls, environ: Mapping[str, Any], kwargs: Mapping[str, str], body: bytes
    ) -> Classified:
        return SIGN_IN if "id_token" in peek_json(body) else ORDINARY


class SessionsView(SignInView):
    authentication_classes = ()

    @operation("create_session", {201: Session}, body=SessionInput, permission=None)
    def post(self, request: Request) -> Response:
        """With no other credential, trade a refresh token or an ID token for a token."""
        limits.charge_anonymous(self.sender.address)
        return Response(newcomers.admit_session(self.sender, self.read_body(SessionInput)), 201)


class MyTokenView(ApiView):
    @operation("renew_my_token", {201: Token}, permission=OwnsAccount)
    def post(self, request: Request) -> Response:
        """Get another token of the same session. The old one stays good."""
        self.read_nothing()
        return Response(sessions.renew_token(self.caller), 201)

    @operation("revoke_my_token", {204: None})
    def delete(self, request: Request) -> Response:
        """Sign out: end this token's session, with its refresh token and all of its tokens."""
        sessions.sign_out(self.caller)
        return Response(status=204)


class MySessionsView(ApiView):
    @operation("list_my_sessions", {200: Page[MySession]}, query=PageQuery, permission=OwnsAccount)
    def get(self, request: Request) -> Response:
        """List where the caller is signed in, newest first."""
        return Response(sessions.list_sessions(self.caller, self.read_query(PageQuery)).to_page())

    @operation("revoke_my_sessions", {204: None}, permission=SignedInRecently)
    def delete(self, request: Request) -> Response:
        """Sign out on every device, this one too, and revoke all access tokens."""
        sessions.sign_out_everywhere(self.caller)
        return Response(status=204)


class MySessionView(ApiView):
    @operation("revoke_my_session", {204: None}, permission=SignedInRecently)
    def delete(self, request: Request, session_id: str) -> Response:
        """End one session, with its refresh token, its tokens and its devices."""
        sessions.end_session(self.caller, session_id)
        return Response(status=204)


class MyAccessTokensView(ApiView):
    @operation("list_access_tokens", {200: Page[AccessToken]}, query=PageQuery, permission=IsPlayer)
    def get(self, request: Request) -> Response:
        """List the tokens that the caller has given to third parties' clients, newest first."""
        query = self.read_query(PageQuery)
        return Response(access_tokens.list_access_tokens(self.caller, query).to_page())

    @operation(
        "create_access_token",
        {201: NewAccessToken},
        body=AccessTokenInput,
        permission=MayGrantAccess,
    )
    def post(self, request: Request) -> Response:
        """Make a token for a third party's client. It can do nothing to the account."""
        options = self.read_body(AccessTokenInput)
        return Response(access_tokens.create_access_token(self.caller, options), 201)


class MyAccessTokenView(ApiView):
    @operation("revoke_access_token", {204: None}, permission=IsPlayer)
    def delete(self, request: Request, token_id: str) -> Response:
        """Revoke an access token, and close its streams."""
        access_tokens.revoke_access_token(self.caller, token_id)
        return Response(status=204)


class MyIdentitiesView(SignInView):
    @operation("list_identities", {200: Page[Identity]}, query=PageQuery, permission=OwnsAccount)
    def get(self, request: Request) -> Response:
        """List the accounts that the caller has linked, newest first."""
        query = self.read_query(PageQuery)
        return Response(identities.list_identities(self.caller, query).to_page())

    @operation("link_identity", {200: Me}, body=IdentityInput, permission=SignedInRecently)
    def post(self, request: Request) -> Response:
        """Link an account at an identity provider."""
        return Response(shielding.link_identity(self.caller, self.read_body(IdentityInput)))


class MyIdentityView(ApiView):
    @operation("unlink_identity", {204: None}, permission=SignedInRecently)
    def delete(self, request: Request, identity_id: str) -> Response:
        """Unlink an account, unless it is the last."""
        identities.unlink_identity(self.caller, identity_id)
        return Response(status=204)
