"""The shapes of friends."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, model_validator

from games.accounts.shapes.players import Player
from games.common.fields import PlayerId
from games.common.shapes import Input, Output


class FriendStatus(StrEnum):
    """Whether the caller has asked, has been asked, or has a friend."""

    SENT = "sent"
    RECEIVED = "received"
    ACCEPTED = "accepted"


class FriendInput(Input):
    """Whom to ask or accept: a `code` or a `player`."""

    code: Annotated[str, Field(max_length=40)] | None = None
    """Their friend code, in any letter case."""
    player: PlayerId | None = None
    """Their id."""

    @model_validator(mode="after")
    def _check_one(self) -> Self:
        if (self.code is None) == (self.player is None):
            raise ValueError("Send a `code` or a `player`, and not both.")
        return self


class Friend(Output):
    """A friend, or a request to become one."""

    player: Player
    """The other player."""
    status: FriendStatus
    """How far it has come."""
