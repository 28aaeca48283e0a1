"""The shapes of a new game and its seats."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, StrictInt, model_validator

from engine.bots import BotLevel
from engine.setup import (
    MAX_SEATS,
    MIN_SEATS,
)
from games.common.fields import BotName, Metadata, PlayerId, Version, no_repeats
from games.common.shapes import Input
from games.play.shapes.options import Options
from games.rulebook.setups import SetupInput


class SeatInput(Input):
    """A player, a bot, or neither for an open seat."""

    player: PlayerId | None = None
    """The player to seat. A player who names someone else invites them."""
    bot: BotName | None = None
    """The bot to seat."""

    @model_validator(mode="after")
    def _check_one_sitter(self) -> Self:
        if self.player and self.bot:
            raise ValueError("A seat takes a `player` or a `bot`, not both.")
        return self


class GameInput(Options):
    """A new game. It starts as soon as every seat is taken."""

    seats: Annotated[
        list[SeatInput],
        Field(min_length=MIN_SEATS, max_length=MAX_SEATS),
        no_repeats("player", lambda seat: seat.player),
    ]
    """Two to five seats, in playing order."""
    setup: SetupInput | None = None
    """The board, the goal cards and any scripted cards."""
    hints: StrictBool = True
    """Whether players can ask for hints. A rated game has none."""
    metadata: Metadata | None = None
    """Any JSON object, set by and shown to the app key alone."""


class BotsInput(Input):
    """Bots for the open seats of a waiting game."""

    bot: BotName = BotLevel.EASY
    """Their level."""
    seat: Annotated[StrictInt, Field(ge=0, lt=MAX_SEATS)] | None = None
    """The one seat to fill. Left out, all open seats are filled."""


class RetryInput(Input):
    """Where to play on from."""

    version: Version
    """A version at which it was the caller's turn, such as that of a turn in the review."""
    bot: BotName | None = None
    """Who plays the other seats. By default, each seat's own bot, or `medium` for a human."""
