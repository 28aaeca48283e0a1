"""The shapes of messages."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import model_validator

from games.accounts.shapes.players import Player
from games.common.enums import Phrase
from games.common.fields import Remark, one_of
from games.common.shapes import Id, Input
from games.events.shapes import EventMessage


class MessageInput(Input):
    """A `phrase` or a `text`."""

    phrase: Annotated[Phrase, one_of("phrase", Phrase)] | None = None
    """One of the set phrases in `/rules`."""
    text: Remark | None = None
    """Up to 500 characters on one line, if the app's `chat` is `text`."""

    @model_validator(mode="after")
    def _check_one(self) -> Self:
        if (self.phrase is None) == (self.text is None):
            raise ValueError("A message has a `phrase` or a `text`, and not both.")
        return self


class Message(EventMessage):
    """Something said at a table."""

    created_at: datetime
    """When it was sent."""
    game: Id
    """The game's id."""
    seat: int
    """Its author's seat."""
    player: Player
    """Its author."""
