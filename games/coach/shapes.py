"""The coach's hints and reviews."""

from enum import StrEnum
from typing import Annotated

from pydantic import ConfigDict, Field

from engine.bots.coach import ReasonCode
from engine.names import ActionType, Terrain, Tile
from games.common.fields import Hex, JsonObject
from games.common.shapes import Output


class AdviceStatus(StrEnum):
    """Whether a worker has the answer yet."""

    PENDING = "pending"
    READY = "ready"


class Action(Output):
    """One step of a turn, which can be sent as it is."""

    model_config = ConfigDict(validate_by_name=True)

    type: ActionType
    """What it does."""
    tile: Tile | None
    """The tile that it uses."""
    origin: Annotated[Hex | None, Field(alias="from")]
    """The settlement that it moves."""
    to: Hex | None
    """Where the settlement goes."""


class Reason(Output):
    """Something that a hint achieves."""

    code: ReasonCode
    """A stable name for it."""
    params: JsonObject
    """The facts in `text`, from which a client can word its own."""
    text: str
    """In English or German, such as "+4 Merchants". It can hold a name, so show it as text."""
    action: int | None
    """The index of the action that does it. It is null if it is about all of them."""


class Hint(Output):
    """The best rest of the caller's turn that the coach found."""

    status: AdviceStatus = AdviceStatus.READY
    """While it is `pending` the lists are empty; ask again after `Retry-After`."""
    version: int
    """The version of the game that it is for."""
    actions: list[Action]
    """Up to and including the next action that draws a card."""
    reasons: list[Reason]
    """Why."""


class TurnReview(Output):
    """One turn, beside the turn that the coach would have played knowing no more."""

    number: int
    """The turn's number."""
    seat: int
    """Who played it."""
    version: int
    """The version of the game at which it began."""
    card: Terrain
    """The card that it began with."""
    played: list[Action]
    """What was played, without what was undone."""
    gold: list[int]
    """Each seat's gold, had the game ended after this turn."""
    preferred: list[Action]
    """What the coach prefers."""
    gold_lost: float
    """An estimate of the final gold that the difference cost."""


class SeatReview(Output):
    """Where one seat lost its gold."""

    seat: int
    """The seat's number."""
    costliest_turns: list[int]
    """The numbers of up to three turns, the costliest first."""


class Review(Output):
    """A finished game, turn by turn."""

    status: AdviceStatus = AdviceStatus.READY
    """While it is `pending` the lists are empty; ask again after `Retry-After`."""
    turns: list[TurnReview]
    """Every turn in order."""
    seats: list[SeatReview]
    """In seat order."""
