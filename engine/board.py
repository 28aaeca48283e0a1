"""The board: twenty rows of terrain, usually laid from four sections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from engine.hexes import EVERYWHERE, NOWHERE, ONLY, SECTORS, Hex, Hexes, around, locate, unpack
from engine.names import LAND, Terrain, Tile
from engine.rulesets import BASE_GAME, Ruleset

SUPPLY = 40
LETTERS = {
    "G": Terrain.GRASS,
    "C": Terrain.CANYON,
    "D": Terrain.DESERT,
    "F": Terrain.FLOWER,
    "T": Terrain.FOREST,
    "W": Terrain.WATER,
    "M": Terrain.MOUNTAIN,
    "K": Terrain.CASTLE,
    "L": Terrain.LOCATION,
}
# With those of the expansions.
ALL_LETTERS = LETTERS | {"N": Terrain.NOMAD_SPACE}


class Section(NamedTuple):
    name: Tile
    rotated: bool = False


@dataclass(frozen=True, slots=True)
class Board:
    rows: tuple[str, ...]
    # None stands for "no card is face up", and maps to no hex.
    hexes_of: Mapping[Terrain | None, Hexes] = field(repr=False)
    # These two have the nomad spaces as well, once their tiles are dealt.
    locations_of: Mapping[Tile, Hexes] = field(repr=False)
    tile_of: Mapping[Hex, Tile] = field(repr=False)
    land: Hexes = field(repr=False)
    towns: Hexes = field(repr=False)
    locations: Hexes = field(repr=False)
    beside_locations: Hexes = field(repr=False)
    # Every position has its board, so this is how the rules reach all that judges one.
    rules: Ruleset = BASE_GAME
    # Each seat's settlements, built or not. Only a game that begins from a position has fewer.
    pieces: tuple[int, ...] = (SUPPLY,) * 5

    @property
    def nomad_spaces(self) -> Hexes:
        return self.hexes_of[Terrain.NOMAD_SPACE]

    def terrain_at(self, hex_: Hex) -> Terrain:
        return next(terrain for terrain in Terrain if self.hexes_of[terrain] & ONLY[hex_])

    def tile_at(self, location: Hex) -> Tile:
        return self.tile_of[location]


def read_board(
    rows: Sequence[str], tiles: Sequence[Tile] = (), rules: Ruleset = BASE_GAME
) -> Board:
    """A board from rows of letters. `tiles` gives the kind of each sector's locations."""
    hexes_of: dict[Terrain | None, Hexes] = dict.fromkeys([None, *Terrain], NOWHERE)
    for row, letters in enumerate(rows):
        for column, letter in enumerate(letters):
            hexes_of[ALL_LETTERS[letter]] |= ONLY[locate(row, column)]
    locations = hexes_of[Terrain.LOCATION]
    locations_of = {tile: locations & sector for tile, sector in zip(tiles, SECTORS, strict=False)}
    return Board(
        rows=tuple(rows),
        hexes_of=MappingProxyType(hexes_of),
        locations_of=MappingProxyType(locations_of),
        tile_of=MappingProxyType(
            {h: t for t, homes in locations_of.items() for h in unpack(homes)}
        ),
        land=sum(hexes_of[terrain] for terrain in LAND),
        towns=locations | hexes_of[Terrain.CASTLE] | hexes_of[Terrain.NOMAD_SPACE],
        locations=locations,
        beside_locations=around(locations) & EVERYWHERE,
        rules=rules,
    )


@lru_cache(maxsize=4096)
def lay_board(sections: tuple[Section, ...], rules: Ruleset = BASE_GAME) -> Board:
    """The board of four sections: top left, top right, bottom left, bottom right."""
    top_left, top_right, bottom_left, bottom_right = (_turn(s, rules) for s in sections)
    halves = zip(top_left + bottom_left, top_right + bottom_right, strict=True)
    return read_board([left + right for left, right in halves], [s.name for s in sections], rules)


def lay_nomad_tiles(board: Board, tiles: Mapping[Hex, Tile]) -> Board:
    homes = dict(board.locations_of)
    for space, tile in tiles.items():
        homes[tile] = homes.get(tile, NOWHERE) | ONLY[space]
    tile_of = MappingProxyType({**board.tile_of, **tiles})
    return replace(board, locations_of=MappingProxyType(homes), tile_of=tile_of)


def _turn(section: Section, rules: Ruleset) -> tuple[str, ...]:
    rows = rules.sections[section.name]
    return tuple(row[::-1] for row in reversed(rows)) if section.rotated else rows
