"""A record: one ended game as a self-contained file. docs/records.md describes the format."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictBool, StrictInt

from engine.board import SUPPLY
from engine.formats.setups import MAX_SCRIPTED_CARDS
from engine.hexes import SIZE
from engine.names import ENDED, EndReason, EntryType, Goal, Status
from engine.setup import MAX_SEATS, MIN_SEATS
from engine.stars import MAX_STARS
from games.common.enums import Actor
from games.common.fields import BotName, CardName, Expansions, HexName, Slug, TileName, Time, one_of
from games.common.shapes import Input, is_none
from games.play.shapes.options import Options
from games.rulebook.setups import GoalsInPlay, NomadTiles, Sections

MAX_ENTRIES = 5000
# The released schema promises this bound, so it must not grow with the number of goals.
MAX_SCORE_LINES = 12


Digest = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]
SeatNumber = Annotated[StrictInt, Field(ge=0, lt=MAX_SEATS)]
Reason = Annotated[EndReason, one_of("end reason", EndReason)]
# A long list stops at its first fault: a megabyte of faults would take a gigabyte to describe.
Cards = Annotated[list[CardName], Field(max_length=MAX_ENTRIES, fail_fast=True)]


class RecordTile(Input):
    tile: TileName
    hex: HexName


Tiles = Annotated[list[RecordTile], Field(max_length=SIZE * SIZE, fail_fast=True)]


class RecordStart(Input):
    settlements: Annotated[list[HexName], Field(max_length=SUPPLY)]
    tiles: Tiles
    supply: StrictInt


class RecordSetup(Input):
    sections: Sections
    goals: GoalsInPlay
    cards: Annotated[list[CardName], Field(max_length=MAX_SCRIPTED_CARDS)] = []
    """The scripted cards."""
    expansions: Annotated[Expansions | None, Field(exclude_if=is_none)] = None
    nomads: Annotated[NomadTiles | None, Field(exclude_if=is_none)] = None
    """The nomad tiles that the app fixed."""
    start: Annotated[list[RecordStart] | None, Field(exclude_if=is_none, max_length=MAX_SEATS)] = (
        None
    )
    """The position that the game began from."""
    turns: Annotated[StrictInt | None, Field(exclude_if=is_none)] = None
    """A scenario's limit on turns."""
    seed: Annotated[Digest | None, Field(exclude_if=is_none)] = None
    """The record's seed again, if it was chosen and not drawn."""


class RecordTerms(Input):
    stars: Annotated[list[StrictInt], Field(max_length=MAX_STARS)] | None = None
    must_win: StrictBool = False
    hints: StrictBool = True


class RecordPlayer(Input):
    id: str | None = None
    name: str | None = None


class RecordSeat(Input):
    player: RecordPlayer | None = None
    """Who sat here. An import forgets it."""
    invited: StrictBool = False
    """Whether the seat began with an invitation."""


class RecordLoss(Input):
    seat: SeatNumber
    tiles: Tiles = []


class RecordEntry(Input):
    """A log entry as the API gives it."""

    version: StrictInt
    at: Time
    type: Annotated[EntryType, one_of("entry type", EntryType)]
    seat: SeatNumber | None = None
    by: Annotated[Actor, one_of("actor", Actor)]
    tile: TileName | None = None
    origin: Annotated[HexName | None, Field(alias="from")] = None
    to: HexName | None = None
    undoes: StrictInt | None = None
    bot: BotName | None = None
    reason: Reason | None = None
    deadline: Time | None = None
    cards_revealed: Cards = []
    tiles_gained: Tiles = []
    tiles_lost: Tiles = []
    gold_paid: Annotated[StrictInt | None, Field(exclude_if=is_none)] = None
    rival_lost: Annotated[RecordLoss | None, Field(exclude_if=is_none)] = None


class RecordLine(Input):
    goal: Annotated[Goal, one_of("goal", Goal)]
    gold: StrictInt
    hexes: Annotated[list[HexName], Field(max_length=SIZE * SIZE, fail_fast=True)]


class RecordScore(Input):
    seat: SeatNumber
    rank: StrictInt
    gold: StrictInt
    lines: Annotated[list[RecordLine], Field(max_length=MAX_SCORE_LINES)]


class RecordResult(Input):
    seats: Annotated[list[RecordScore], Field(max_length=MAX_SEATS)]


class RecordHeader(Input):
    """Read first, so that a file of another kind or version is refused as that."""

    model_config = {"extra": "ignore"}

    format: Literal["kingdom-record"]
    format_version: StrictInt


class Record(RecordHeader):
    """One ended game: its set-up, seed, cards, log and result."""

    model_config = {"extra": "forbid"}

    rules_version: StrictInt
    id: str | None = None
    """The game's id where it was played."""
    created_at: Time
    status: Annotated[Status, one_of("ended status", sorted(ENDED))]
    end_reason: Reason
    options: Options
    scenario: Annotated[Slug | None, Field(exclude_if=is_none)] = None
    """The slug of the scenario that was played offline."""
    scenario_terms: Annotated[RecordTerms | None, Field(exclude_if=is_none)] = None
    """What the device knew of that scenario. A server goes by its own."""
    setup: RecordSetup
    seats: Annotated[list[RecordSeat], Field(min_length=MIN_SEATS, max_length=MAX_SEATS)]
    seed: Digest
    commitment: Digest
    cards: Cards
    """Every card that was drawn, in order."""
    nomads: Annotated[NomadTiles | None, Field(exclude_if=is_none)] = None
    """Every nomad tile as it was laid."""
    log: Annotated[list[RecordEntry], Field(min_length=1, max_length=MAX_ENTRIES, fail_fast=True)]
    result: RecordResult | None = None
