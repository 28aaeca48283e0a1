"""Signing up, in and out."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http import newcomers
from api.http.permissions import IsPlayer, MayGrantAccess, OwnsAccount, SignedInRecently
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
from games.common.paging import DEFAULT_PAGE_SIZE
from games.moderation import shielding

expose(Me, Guest, MySession, Session, SessionInput, Identity, IdentityInput)
expose(AccessToken, AccessTokenInput, NewAccessToken)


@strawberry.type
class Query:
    @field("The accounts that the caller has linked, newest first.", OwnsAccount, per_item=1)
    def identities(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[Identity]:
        listed = partial(identities.list_identities, info.context.caller)
        return Connection.page(listed, first, after)

    @field("Where the caller is signed in, newest first.", OwnsAccount, per_item=1)
    def sessions(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[MySession]:
        return Connection.page(partial(sessions.list_sessions, info.context.caller), first, after)

    @field("The tokens given to third parties' clients, newest first.", IsPlayer, per_item=1)
    def access_tokens(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[AccessToken]:
        listed = partial(access_tokens.list_access_tokens, info.context.caller)
        return Connection.page(listed, first, after)


@strawberry.type
class Mutation:
    @field("With no credential: become a guest of an app that allows it.")
    def sign_up(
        self,
        info: Info,
        app: Annotated[strawberry.ID, about("The app's public id.")],
        name: Annotated[str, about("The name that other players see.")],
        idempotency_key: Annotated[str | None, about(newcomers.ABOUT_KEY)] = None,
    ) -> Guest:
        request = GuestInput.read({"app": app, "name": name})
        return newcomers.admit_guest(info.context.sender, request, idempotency_key)

    @field(
        "With no credential: trade a refresh token or an ID token for a token.",
        signs_in=True,
    )
    def create_session(
        self, info: Info, input: Annotated[SessionInput, about("Who is signing in.")]
    ) -> Session:
        return newcomers.admit_session(info.context.sender, input)

    @field(
        "With a token from the last ten minutes: link an account at a provider.",
        SignedInRecently,
        signs_in=True,
    )
    def link_identity(self, info: Info, input: Annotated[IdentityInput, about("The proof.")]) -> Me:
        return shielding.link_identity(info.context.caller, input)

    @field(
        "With a token from the last ten minutes: unlink an account. Always true.", SignedInRecently
    )
    def unlink_identity(
        self, info: Info, id: Annotated[strawberry.ID, about("Its id in `identities`.")]
    ) -> bool:
        identities.unlink_identity(info.context.caller, id)
        return True

    @field("Get another token of the same session.", OwnsAccount)
    def renew_token(self, info: Info) -> Token:
        return sessions.renew_token(info.context.caller)

    @field("Sign out: end this token's session and all of its tokens. Always true.")
    def revoke_token(self, info: Info) -> bool:
        sessions.sign_out(info.context.caller)
        return True

    @field(
        "With a token from the last ten minutes: end one session. Always true.", SignedInRecently
    )
    def revoke_session(
        self, info: Info, id: Annotated[strawberry.ID, about("Its id in `sessions`.")]
    ) -> bool:
        sessions.end_session(info.context.caller, id)
        return True

    @field(
        "With a token from the last ten minutes: sign out everywhere. Always true.",
        SignedInRecently,
    )
    def revoke_sessions(self, info: Info) -> bool:
        sessions.sign_out_everywhere(info.context.caller)
        return True

    @field(
        "With a token from the last ten minutes: make a token for a third party's client.",
        MayGrantAccess,
    )
    def create_access_token(
        self, info: Info, input: Annotated[AccessTokenInput, about("What it is for.")]
    ) -> NewAccessToken:
        return access_tokens.create_access_token(info.context.caller, input)

    @field("Revoke an access token, and close its streams. Always true.", IsPlayer)
    def revoke_access_token(
        self, info: Info, id: Annotated[strawberry.ID, about("Its id in `accessTokens`.")]
    ) -> bool:
        access_tokens.revoke_access_token(info.context.caller, id)
        return True
