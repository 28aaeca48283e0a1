from datetime import datetime
from typing import Annotated

from pydantic import Field

from engine.bots import BotLevel
from engine.names import EndReason, EntryType, Terrain, Tile
from games.common.enums import Actor
from games.common.fields import MAX_VERSION, Hex
from games.common.paging import MAX_PAGE_SIZE, Limit, PageQuery
from games.common.shapes import Input, Output, is_none


class StreamQuery(Input):
    after: Annotated[int, Field(ge=0, le=MAX_VERSION)] = 0
    """Only entries above this version."""


class LogQuery(PageQuery, StreamQuery):
    limit: Limit = MAX_PAGE_SIZE
    """The most results to give."""


class TileChange(Output):
    """A tile, and where it came from."""

    tile: Tile
    """Its kind."""
    hex: Hex
    """The location or nomad space that it came from."""


class RivalLoss(Output):
    """What a Sword took from a rival."""

    seat: int
    """The rival, whose settlement on `to` went back to their supply."""
    tiles: list[TileChange]
    """The tiles that they lost with it."""


class LogEntry(Output):
    """One thing that happened in a game. It is the same for every viewer."""

    version: int
    """Its number, counted from 1 without gaps."""
    at: datetime
    """When it happened."""
    type: EntryType
    """What happened."""
    seat: int | None
    """The seat that it concerns. For `started`, the seat that begins."""
    by: Actor
    """Who caused it."""
    tile: Tile | None
    """The tile that was used, or that an undo gives back."""
    origin: Annotated[Hex | None, Field(alias="from")]
    """The hex that a piece left, by a move or an undo."""
    to: Hex | None
    """The hex that a piece reached, or that a `remove` cleared."""
    undoes: int | None
    """For an undo, the version that it takes back."""
    bot: BotLevel | None
    """For `joined` and `replaced`, the bot that takes the seat."""
    reason: EndReason | None
    """For `aborted`, why the server did it: `expired` or `abandoned`."""
    deadline: datetime | None
    """The turn's deadline after this entry, if a clock is running."""
    cards_revealed: list[Terrain]
    """The cards that it turned face up, in order. The last is the one to build on."""
    tiles_gained: list[TileChange]
    """Tiles that the seat gained."""
    tiles_lost: list[TileChange]
    """Tiles that the seat lost."""
    gold: Annotated[list[int] | None, Field(exclude_if=is_none)] = None
    """With `running_scores`, if the entry changed the score: each seat's gold so far."""
    gold_paid: Annotated[int | None, Field(exclude_if=is_none)] = None
    """With Nomads: the gold that it paid the seat, or that an undo took back."""
    rival_lost: Annotated[RivalLoss | None, Field(exclude_if=is_none)] = None
    """For a `remove`, what the rival lost."""
