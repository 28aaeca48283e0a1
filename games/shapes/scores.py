from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from engine.board import LETTERS
from engine.hexes import SIZE
from engine.names import Goal
from engine.setup import MAX_SEATS
from games.shapes.base import Input, Output
from games.shapes.fields import Hex, HexName
from games.shapes.tables import Goals, Sections


def _read_row(text: str) -> str:
    row = text.strip().upper()
    if len(row) != SIZE or not set(row) <= set(LETTERS) or not text.strip().isascii():
        raise ValueError(f"A row is {SIZE} of the letters {' '.join(LETTERS)}.")
    return row


Rows = Annotated[
    list[Annotated[str, AfterValidator(_read_row)]], Field(min_length=SIZE, max_length=SIZE)
]
Settlements = Annotated[list[HexName], Field(max_length=SIZE * SIZE)]


class PositionInput(Input):
    """Any position to score, such as a game on a real table."""

    board: Rows | None = None
    """Twenty rows of twenty letters. Give this or `sections`."""
    sections: Sections | None = None
    """The four sections that make the board."""
    goals: Goals
    """Any goal cards. The castles are always scored."""
    settlements: Annotated[list[Settlements], Field(min_length=1, max_length=MAX_SEATS)]
    """The hexes of each seat's settlements."""

    @model_validator(mode="after")
    def _check_one_board(self) -> Self:
        if (self.board is None) == (self.sections is None):
            raise ValueError("Give either `board` or `sections`.")
        return self


class ScoreLine(Output):
    """What one goal card, or the castles, paid one seat."""

    goal: Goal
    """The goal card, or `castles`."""
    gold: int
    """The gold that it paid."""
    hexes: list[Hex]
    """The hexes that earned it: towns for castles and Merchants, otherwise settlements."""


class SeatResult(Output):
    """One seat's score sheet."""

    seat: int
    """The seat's number."""
    rank: int
    """1 for the winner. Seats that tie share a rank."""
    gold: int
    """The sum of the lines."""
    lines: list[ScoreLine]
    """A line for each goal card, and then the castles."""


class Result(Output):
    """The score sheet."""

    seats: list[SeatResult]
    """In seat order."""
