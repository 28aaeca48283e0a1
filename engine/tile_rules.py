"""What a tile can do: the kinds of rule, and the functions that say where each reaches.

`engine.rulesets` gives each tile one of these rules.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, Protocol, TypeAlias

from engine.hexes import (
    EDGE,
    NEIGHBOURS,
    NOWHERE,
    ONLY,
    TWO_AWAY_IN_LINE,
    Hexes,
    around,
    around_three,
    around_two,
    extend_lines,
    find_ends,
    unpack,
)
from engine.names import ActionType, Terrain


class Position(Protocol):
    """What a tile can see of a position."""

    @property
    def settlements(self) -> tuple[Hexes, ...]: ...
    @property
    def seat(self) -> int: ...
    @property
    def free(self) -> Hexes: ...
    @property
    def adjacent(self) -> Hexes: ...


# Settlements that have the same choice, and the hexes that they can go to.
Moves: TypeAlias = list[tuple[Hexes, Hexes]]


class Ground(Enum):
    """Where a tile puts a settlement, if that is not one fixed terrain."""

    CARD = auto()
    LAND = auto()


@dataclass(frozen=True, slots=True)
class Builds:
    action: ClassVar[ActionType] = ActionType.BUILD
    ground: Terrain | Ground
    # Given the ground's free hexes: those that are allowed.
    find: Callable[[Position, Hexes], Hexes]
    # What a refusal says of a hex that is on the ground, and out of the tile's reach.
    reach: str = ""
    # With more than one, all are owed once the first is made.
    steps: int = 1


@dataclass(frozen=True, slots=True)
class Relocates:
    action: ClassVar[ActionType] = ActionType.MOVE
    ground: Terrain | Ground
    # Given all of the ground's hexes and some own settlements: where those can go.
    find: Callable[[Position, Hexes, Hexes], Moves]
    reach: str = ""
    steps: int = 1


@dataclass(frozen=True, slots=True)
class Special:
    """A tile that neither builds nor moves. `engine.nomads` knows what its action does."""

    action: ActionType
    ground: Terrain | Ground = Ground.LAND
    reach: str = ""
    steps: int = 1


TileRule: TypeAlias = Builds | Relocates | Special


def build_adjacent(position: Position, free: Hexes) -> Hexes:
    """Adjacent if possible."""
    return free & position.adjacent or free


def build_at_edge(position: Position, free: Hexes) -> Hexes:
    return build_adjacent(position, free & EDGE)


def build_in_line(position: Position, free: Hexes) -> Hexes:
    return free & extend_lines(position.settlements[position.seat])


def build_in_village(position: Position, free: Hexes) -> Hexes:
    return free & around_three(position.settlements[position.seat])


def slide(position: Position, ground: Hexes, origins: Hexes) -> Moves:
    free = ground & position.free
    return [(ONLY[o], ends) for o in unpack(origins) if (ends := find_ends(o, free))]


def step_next_door(position: Position, ground: Hexes, origins: Hexes) -> Moves:
    free = ground & position.free
    return [(ONLY[o], beside) for o in unpack(origins) if (beside := free & NEIGHBOURS[o])]


def jump(position: Position, ground: Hexes, origins: Hexes) -> Moves:
    free = ground & position.free
    return [
        (ONLY[origin], targets)
        for origin in unpack(origins)
        if (targets := free & TWO_AWAY_IN_LINE[origin])
    ]


def move_adjacent(position: Position, ground: Hexes, origins: Hexes) -> Moves:
    """Adjacent if possible, once the settlement is lifted."""
    free = ground & position.free
    near = free & position.adjacent
    # A hex that touches only the lifted settlement is no longer adjacent.
    fragile = near & ~around_two(position.settlements[position.seat])
    # Its own hex is then a choice too. If that is the only adjacent one, the settlement stays.
    rooted = ground & position.adjacent
    special = origins & (around(fragile) if near else rooted)
    moves: Moves = []
    if free and origins != special:
        moves.append((origins ^ special, near or free))
    for origin in unpack(special):
        if targets := near & ~(fragile & NEIGHBOURS[origin]) or (
            NOWHERE if rooted & ONLY[origin] else free
        ):
            moves.append((ONLY[origin], targets))
    return moves
