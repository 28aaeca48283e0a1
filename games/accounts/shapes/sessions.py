"""The shapes of tokens, sign-ups and sign-ins."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import (
    Field,
    StrictInt,
    StringConstraints,
    model_validator,
)

from games.accounts.shapes.players import Player
from games.common.enums import Scope
from games.common.fields import (
    DAY,
    Name,
    one_of,
)
from games.common.shapes import Id, Input, Output, is_none


class TokenInput(Input):
    """A new token's options."""

    ttl_seconds: Annotated[StrictInt, Field(ge=1, le=365 * DAY)] = DAY
    """How long the token lasts."""
    scope: Annotated[Scope, one_of("scope", Scope)] = Scope.PLAY
    """What the token may do."""


class Token(Output):
    """A credential that acts as one player."""

    token: str
    """The secret, which is shown only this once."""
    expires_at: datetime
    """When it stops working."""
    scope: Scope
    """What it may do."""
    refresh_token: Annotated[str | None, Field(exclude_if=is_none)] = None
    """Only a sign-up, a sign-in or a refresh gives one."""


class AccessTokenInput(Input):
    """What a third party's client may do for the player."""

    name: Name
    """Which client it is for. Only the player and their app see this."""
    scope: Annotated[Scope, one_of("scope", Scope)]
    """Whether the client may play, or only read."""
    ttl_seconds: Annotated[StrictInt, Field(ge=1, le=365 * DAY)] = 90 * DAY
    """How long the token lasts."""


class AccessToken(Output):
    """A token that a player has made for a third party's client, without its secret."""

    id: Id
    """The id to revoke it by."""
    name: str
    """Which client it is for."""
    scope: Scope
    """What it may do."""
    created_at: datetime
    """When it was made."""
    last_used_at: datetime | None
    """When it last came with a request."""
    expires_at: datetime
    """When it stops working."""


class NewAccessToken(AccessToken):
    """An access token that has just been made."""

    token: str
    """The secret, which is shown only this once."""


class GuestInput(Input):
    """Someone who wants to play without a backend vouching for them."""

    app: Name
    """The app's public id."""
    name: Name
    """The name that other players see."""


class Session(Token):
    """A player who is signed in."""

    refresh_token: str
    """Buys a new token for a year from its last use. Keep it as you would a password."""
    player: Player
    """Who they are."""


class Guest(Session):
    """A new guest, with their first token."""


class SessionFacts(Output):
    """One sign-up or sign-in, usually on one device, without its secrets."""

    id: Id
    """The id to end it by."""
    created_at: datetime
    """When it began."""
    last_used_at: datetime
    """When it last got a token."""
    expires_at: datetime
    """When it ends, unless it is used again."""


class MySession(SessionFacts):
    """One of the caller's sessions."""

    current: bool
    """Whether this request was sent with one of its tokens."""


Secret = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=16_000)]


class IdentityInput(Input):
    """Proof of an account at one of the app's identity providers."""

    id_token: Secret
    """The ID token that the provider gave the client."""
    nonce: Secret | None = None
    """Needed if the token has a `nonce`: that value, or the one behind a SHA-256 digest in hex."""


class Identity(Output):
    """A linked account at an identity provider. Of its subject, only a hash is held."""

    id: Id
    """The id to unlink it by."""
    issuer: str
    """The provider."""
    created_at: datetime
    """When it was linked."""


class SessionInput(Input):
    """A `refresh_token` alone, or an `app` and an `id_token`."""

    refresh_token: Secret | None = None
    """From an earlier sign-up or sign-in."""
    app: Name | None = None
    """The app's public id."""
    id_token: Secret | None = None
    """An ID token from one of the app's identity providers."""
    nonce: Secret | None = None
    """Needed if the token has a `nonce`: that value, or the one behind a SHA-256 digest in hex."""
    name: Name | None = None
    """The name that other players see, if this sign-in creates the player."""

    @model_validator(mode="after")
    def _check_one_way(self) -> Self:
        refreshes = self.refresh_token and not (self.id_token or self.nonce or self.name)
        if not (refreshes or (self.app and self.id_token and not self.refresh_token)):
            raise ValueError("Send a `refresh_token` alone, or an `app` and an `id_token`.")
        return self
