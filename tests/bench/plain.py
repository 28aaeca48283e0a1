"""Legal actions the obvious way, with sets of hex names: the yardstick, and a second opinion.

It shares no geometry with the engine. Neighbours are worked out beforehand, as anyone would.
"""

from typing import NamedTuple

from engine.board import LETTERS
from engine.hexes import name_all, unpack

COLUMNS = "ABCDEFGHIJKLMNOPQRST"
CELLS = {
    f"{letter}{row + 1}": (row, column)
    for row in range(20)
    for column, letter in enumerate(COLUMNS)
}
LAND = {"grass", "canyon", "desert", "flower", "forest"}


def step(name, direction):
    row, column = CELLS[name]
    down, right = [(0, 1), (0, -1), (1, 0), (1, -1), (-1, 0), (-1, -1)][direction]
    row, column = row + down, column + right + (row % 2 if down else 0)
    return f"{COLUMNS[column]}{row + 1}" if 0 <= row < 20 and 0 <= column < 20 else None


def walk(name, direction, count):
    path = []
    while len(path) < count and (name := step(name, direction)):
        path.append(name)
    return path


RAYS = {name: [walk(name, direction, 3) for direction in range(6)] for name in CELLS}
NEIGHBOURS = {name: {ray[0] for ray in rays if ray} for name, rays in RAYS.items()}
JUMPS = {name: {ray[1] for ray in rays if len(ray) > 1} for name, rays in RAYS.items()}
EDGE = {name for name, cell in CELLS.items() if {0, 19} & set(cell)}


class Position(NamedTuple):
    terrain_at: dict
    occupied: set
    own: set
    ready: set
    card: str
    built: int


def describe(position):
    board = position.board
    return Position(
        {name: LETTERS[board.rows[row][column]].value for name, (row, column) in CELLS.items()},
        set(name_all(sum(position.settlements))),
        set(name_all(position.settlements[position.seat])),
        {board.tile_at(home).value for home in unpack(position.tiles[position.seat].ready)},
        position.terrain.value,
        position.built,
    )


def adjacent_if_possible(pool, own):
    return {name for name in pool if NEIGHBOURS[name] & own} or pool


def list_legal(position):
    terrain_at, occupied, own, ready, card, built = position
    owes_build = built < 3 and len(own) < 40

    def find_free(terrains):
        return {n for n, terrain in terrain_at.items() if terrain in terrains and n not in occupied}

    legal = {}
    if owes_build:
        legal["build", None, None] = adjacent_if_possible(find_free({card}), own)
    for tile in () if owes_build and built else ready:
        terrain = {
            "oracle": card,
            "barn": card,
            "farm": "grass",
            "oasis": "desert",
            "harbor": "water",
        }.get(tile)
        pool = find_free({terrain} if terrain else LAND)
        if tile == "paddock":
            legal |= {("move", tile, origin): pool & JUMPS[origin] for origin in own}
        elif tile in ("barn", "harbor"):
            for origin in own:
                choices = pool | {origin} if terrain_at[origin] == terrain else pool
                legal["move", tile, origin] = adjacent_if_possible(choices, own - {origin}) - {
                    origin
                }
        elif len(own) < 40 and tile == "tavern":
            ends = {
                n for n in pool if any(len(ray) == 3 and own.issuperset(ray) for ray in RAYS[n])
            }
            legal["build", tile, None] = ends
        elif len(own) < 40:
            legal["build", tile, None] = adjacent_if_possible(
                pool & EDGE if tile == "tower" else pool, own
            )
    legal = {key: names for key, names in legal.items() if names}
    if not owes_build:
        legal["end_turn", None, None] = set()
    return legal
