from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field, StrictInt

from games.shapes.apps import App
from games.shapes.base import Input, Output
from games.shapes.fields import Id, Name, PlayerId, one_of

DAY = 24 * 60 * 60


class Scope(StrEnum):
    """What a token may do: `play` all that its player may, `read` only look."""

    PLAY = "play"
    READ = "read"


class PlayerPath(Input):
    id: PlayerId


class PlayerInput(Input):
    """A player's details."""

    name: Name
    """The name that other players see."""


class TokenInput(Input):
    """A new token's options."""

    ttl_seconds: Annotated[StrictInt, Field(ge=1, le=365 * DAY)] = DAY
    """How long the token lasts."""
    scope: Annotated[Scope, one_of("scope", Scope)] = Scope.PLAY
    """What the token may do."""


class Player(Output):
    """One of an app's users. An erased player has neither id nor name."""

    id: Id | None
    """The id that the app gave this player."""
    name: str | None
    """The name that other players see."""


class Token(Output):
    """A credential that acts as one player."""

    token: str
    """The secret, which is shown only this once."""
    expires_at: datetime
    """When it stops working."""
    scope: Scope
    """What it may do."""


class GuestInput(Input):
    """Someone who wants to play without a backend vouching for them."""

    app: Name
    """The app's public id."""
    name: Name
    """The name that other players see."""


class Guest(Token):
    """A new guest, with their first token."""

    player: Player
    """The new player."""


class Me(Output):
    """The caller."""

    id: Id | None
    """The player's id; null for an app key alone."""
    name: str | None
    """The player's name; null for an app key alone."""
    app: App
    """The app that the caller belongs to."""
    scope: Scope
    """What the credential may do."""
    guest: bool
    """Whether the player signed up as a guest."""
