"""The shapes of a new game and its seats."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, StrictBool, StrictInt, model_validator

from engine.bots import BotLevel
from engine.names import Expansion
from engine.setup import MAX_SEATS, MIN_SEATS
from games.accounts.shapes.players import Player
from games.common.fields import BankSeconds, BotName, Metadata, PlayerId, Time, Version, no_repeats
from games.common.shapes import Id, Input, Output
from games.play.shapes.games import SeatSummary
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
    """The board, the goal cards and any scripted cards or seed."""
    bank_seconds: BankSeconds | None = None
    """A reserve for each seat, which a turn draws on once `turn_seconds` are used up."""
    hints: StrictBool = True
    """Whether players can ask for hints. A rated game has none."""
    metadata: Metadata | None = None
    """Any JSON object, set by and shown to the app key alone."""

    @model_validator(mode="after")
    def _check_bank(self) -> Self:
        check_bank(self.bank_seconds, self.turn_seconds)
        return self


def check_bank(bank_seconds: int | None, turn_seconds: int | None) -> None:
    if bank_seconds and not turn_seconds:
        raise ValueError("`bank_seconds` needs a clock; set `turn_seconds`.")


class Invite(Output):
    """What an invite code leads to."""

    game: Id
    """The game's id."""
    host: Player | None
    """The player who made the table. It is null if the app did."""
    seats: list[SeatSummary]
    """Who sits there so far."""
    turn_seconds: int | None
    """The time for each turn."""
    bank_seconds: int | None
    """Each seat's reserve."""
    rated: bool
    """Whether it is played for ratings."""
    expansions: list[Expansion]
    """The expansions that it is played with."""


class VacationInput(Input):
    """A time away."""

    until: Time
    """When the player's clocks run again."""


class Vacation(Output):
    """A player's time away."""

    until: datetime | None
    """When it ends. It is null if they are not on vacation."""
    seconds_left: int
    """What the app's allowance for the last 365 days has left after that."""


class BotsInput(Input):
    """Bots for the open seats of a waiting game."""

    bot: BotName = BotLevel.EASY
    """Their level."""
    seat: Annotated[StrictInt, Field(ge=0, lt=MAX_SEATS)] | None = None
    """The one seat to fill. If it is left out, all open seats are filled."""


class RetryInput(Input):
    """Where to play on from."""

    version: Version
    """A version at which it was the caller's turn, such as that of a turn in the review."""
    bot: BotName | None = None
    """Who plays the other seats. By default, each seat's own bot, or `medium` for a human."""
