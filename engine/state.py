"""The values that describe a game at one version.

They are named tuples because a replay builds two for each entry, and a frozen dataclass takes
several times as long to build.
"""

from operator import eq
from typing import NamedTuple, TypeAlias, TypeVar

from engine.board import Board
from engine.deck import Deck
from engine.hexes import NOWHERE, Hex, Hexes
from engine.names import ActionType, EndReason, EntryType, Goal, SeatStatus, Status, Terrain, Tile
from engine.setup import Setup

BUILDS_PER_TURN = 3

T = TypeVar("T")

# `pack(Position, fields)` is `Position(*fields)` at half the cost, for the hottest paths.
pack = tuple.__new__


class Action(NamedTuple):
    type: ActionType
    tile: Tile | None = None
    origin: Hex | None = None
    target: Hex | None = None


# Legal actions of one type and tile, from any of the origins to any of the targets. Naming the
# fields would double the time that it takes to list them.
Option: TypeAlias = tuple[ActionType, Tile | None, Hexes, Hexes]


class Entry(NamedTuple):
    """One line of the log. Its version is its place in the log, counted from 1."""

    type: EntryType
    seat: int | None = None
    tile: Tile | None = None
    origin: Hex | None = None
    target: Hex | None = None
    bot: str | None = None
    reason: EndReason | None = None


class Tiles(NamedTuple):
    """One seat's tiles, each known by the location hex that it came from."""

    ever_taken: Hexes = NOWHERE
    new: Hexes = NOWHERE
    ready: Hexes = NOWHERE
    used: Hexes = NOWHERE

    @property
    def held(self) -> Hexes:
        return self.new | self.ready | self.used


class Payment(NamedTuple):
    """Gold that was paid during play, and the hex that earned it."""

    seat: int
    goal: Goal
    gold: int
    hex: Hex


class Nomads(NamedTuple):
    """What the expansion adds to a position."""

    goals: tuple[Goal, ...]
    walls: Hexes = NOWHERE
    payments: tuple[Payment, ...] = ()
    # A Sword can give a seat its last settlement back, which does not call off the last round.
    last_round: bool = False

    # The rest is of this turn.
    mandatory: Hexes = NOWHERE
    has_outpost: bool = False
    under_way: Tile | None = None
    steps_left: int = 0
    # During a Sword: the settlements of the seats that have yet to lose one.
    exposed: Hexes = NOWHERE


class Position(NamedTuple):
    """What lies open on the table. It holds no secret, and decides every build and move."""

    board: Board
    settlements: tuple[Hexes, ...]
    tiles: tuple[Tiles, ...]
    free: Hexes
    seat: int
    # The face-up card; None while nobody is to move.
    terrain: Terrain | None
    # Mandatory builds made and still owed this turn.
    built: int
    builds_left: int
    # All that touches the settlements of the seat to move.
    adjacent: Hexes
    # None in a game without that expansion.
    nomads: Nomads | None = None

    def count_supply(self, seat: int) -> int:
        return self.board.pieces[seat] - self.settlements[seat].bit_count()

    @property
    def last_round(self) -> bool:
        if self.nomads and self.nomads.last_round:
            return True
        return any(map(eq, self.board.pieces, map(int.bit_count, self.settlements)))


class Seat(NamedTuple):
    status: SeatStatus
    bot: str | None = None
    # A bot finishes this one turn, because the player's clock ran out.
    stand_in: bool = False
    timeouts_in_a_row: int = 0
    undos: int = 0


class Table(NamedTuple):
    """Who sits where, and whether they are playing."""

    status: Status
    seats: tuple[Seat, ...]
    first_seat: int | None = None
    leavers: tuple[int, ...] = ()
    end_reason: EndReason | None = None


class Turn(NamedTuple):
    number: int
    began_at_version: int


class State(NamedTuple):
    setup: Setup
    table: Table
    deck: Deck
    turn: Turn
    position: Position
    version: int
    # The state that an undo goes back to, if there is one.
    undo_to: "State | None"


def replace_at(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    changed = list(values)
    changed[seat] = value
    return tuple(changed)
