"""The position from which a game begins, as JSON."""

from collections.abc import Sequence
from typing import Any

from engine.board import SUPPLY, Board
from engine.formats.fields import Field
from engine.hexes import NAMES, NOWHERE, ONLY, Hex, Hexes, around, name_all, unpack
from engine.names import LAND, Terrain
from engine.setup import Start
from engine.tiles import TILES_PER_LOCATION


def describe_start(start: Start, board: Board) -> dict[str, Any]:
    return {
        "settlements": name_all(start.settlements),
        "tiles": describe_tiles(start.tiles, board),
        "supply": start.supply,
    }


def describe_tiles(homes: Hexes, board: Board) -> list[dict[str, Any]]:
    return [{"tile": board.tile_at(home), "hex": NAMES[home]} for home in unpack(homes)]


def read_start(field: Field, board: Board, seats: int) -> tuple[Start, ...]:
    """Refuses a position that no game could reach."""
    starts: list[Start] = []
    for seat in field.read_list(seats, seats):
        seat.allow("settlements", "tiles", "supply")
        taken = sum(start.settlements for start in starts)
        settlements, tiles = _read_settlements(seat["settlements"], board, taken), NOWHERE
        for tile in seat["tiles"].read_list():
            tiles |= ONLY[_read_tile(tile, board, Start(settlements, tiles), starts)]
        most = SUPPLY - settlements.bit_count()
        supply = seat["supply"].read_number(1, most) if seat["supply"] else most
        starts.append(Start(settlements, tiles, supply))
    return tuple(starts)


def can_hold_settlement(board: Board, hex_: Hex) -> bool:
    # A Harbor reaches water. A Donation reaches mountains, and comes from a nomad space.
    reached = (*LAND, Terrain.WATER, *([Terrain.MOUNTAIN] if board.nomad_spaces else []))
    return board.terrain_at(hex_) in reached


def _read_settlements(field: Field, board: Board, taken: Hexes) -> Hexes:
    own = NOWHERE
    for item in field.read_list(0, SUPPLY - 1):
        name = NAMES[hex_ := item.read_hex()]
        if not can_hold_settlement(board, hex_):
            found = board.terrain_at(hex_).replace("_", " ")
            detail = f"{name} is a {found}; a settlement stands on land or water."
            raise item.refuse(detail, hex=name)
        if (own | taken) & ONLY[hex_]:
            raise item.refuse(f"{name} is listed twice; a hex holds one settlement.", hex=name)
        own |= ONLY[hex_]
    return own


def _read_tile(field: Field, board: Board, own: Start, others: Sequence[Start]) -> Hex:
    """The location that a tile came from. Given only its kind, that is the first that fits."""

    def find_obstacle(home: Hex) -> str | None:
        if not around(own.settlements) & ONLY[home]:
            return "none of this seat's settlements is next to it"
        if own.tiles & ONLY[home]:
            return "a seat takes only one tile from a location"
        if sum(bool(other.tiles & ONLY[home]) for other in others) == TILES_PER_LOCATION:
            return "other seats hold both of its tiles"
        return None

    if isinstance(field.value, str):
        field = Field({"tile": field.value}, field.pointer)
    field.allow("tile", "hex")
    homes = board.locations
    if field["tile"]:
        homes &= board.locations_of[field["tile"].read_name("tile here", board.locations_of)]
    if field["hex"] or not field["tile"]:
        name = NAMES[hex_ := field["hex"].read_hex()]
        if not (homes := homes & ONLY[hex_]):
            raise field.refuse(f"{name} is no location that gives this tile.", hex=name)
    home = min(unpack(homes), key=lambda one: bool(find_obstacle(one)))
    if obstacle := find_obstacle(home):
        raise field.refuse(f"The tile of {NAMES[home]} can't be held: {obstacle}.", hex=NAMES[home])
    return home
