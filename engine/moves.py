"""Listing and making builds and moves. It needs only the open position, so bots use it too."""

from collections.abc import Iterable
from itertools import groupby

from engine import refusals
from engine.hexes import NOWHERE, ONLY, Hex, Hexes, unpack
from engine.names import ActionType, Tile
from engine.nomads import options as nomads_options
from engine.nomads.actions import act
from engine.settling import settle
from engine.state import Action, Option, Position
from engine.targets import (
    find_builds,
    find_moves,
    find_targets,
    find_tile_builds,
    find_usable_tiles,
)
from engine.tile_rules import Relocates

_BUILD = ActionType.BUILD
_END_TURN: Option = (ActionType.END_TURN, None, NOWHERE, NOWHERE)


def list_options(position: Position) -> list[Option]:
    """The mandatory build, the building tiles, the moving tiles and ending the turn, if allowed."""
    if position.nomads:
        return nomads_options.list_options(position)
    usable = find_usable_tiles(position)
    if position.builds_left:
        mandatory = (_BUILD, None, NOWHERE, find_builds(position))
        return [mandatory, *_list_tile_options(position, usable)] if usable else [mandatory]
    return [*_list_tile_options(position, usable), _END_TURN] if usable else [_END_TURN]


def expand(option: Option) -> list[Action]:
    """Each single action that an option stands for."""
    kind, tile, origins, targets = option
    if not targets:
        return [Action(kind, tile)]
    starts: Iterable[Hex | None] = unpack(origins) or (None,)
    return [Action(kind, tile, origin, target) for origin in starts for target in unpack(targets)]


def spell_out(options: Iterable[Option]) -> list[tuple[ActionType, Tile | None, Hex | None, Hexes]]:
    """The same options with one for each settlement that can move, in reading order."""
    spelled = []
    for (kind, tile), alike in groupby(options, key=lambda option: option[:2]):
        choices = {o: targets for *_, origins, targets in alike for o in unpack(origins) or [0]}
        spelled += [(kind, tile, origin or None, choices[origin]) for origin in sorted(choices)]
    return spelled


def build(position: Position, target: Hex) -> Position:
    """Make a mandatory build."""
    if position.nomads:
        return act(position, Action(_BUILD, None, None, target))
    if not find_builds(position) & ONLY[target]:
        raise refusals.explain(position, None, None, target)
    return settle(position, None, None, target)


def use_tile(position: Position, tile: Tile, origin: Hex | None, target: Hex) -> Position:
    """Build on `target` with a tile, or move there from `origin`."""
    if position.nomads:
        return act(position, Action(ActionType.MOVE if origin else _BUILD, tile, origin, target))
    if not find_targets(position, tile, origin) & ONLY[target]:
        raise refusals.explain(position, tile, origin, target)
    return settle(position, tile, origin, target)


def _list_tile_options(position: Position, usable: Hexes) -> list[Option]:
    builds: list[Option] = []
    moves: list[Option] = []
    own, rules = position.settlements[position.seat], position.board.rules.tiles
    for tile, homes in position.board.locations_of.items():
        if not usable & homes:
            continue
        if type(rules[tile]) is Relocates:
            moves += find_moves(position, tile, own)
        elif position.count_supply(position.seat) and (targets := find_tile_builds(position, tile)):
            builds.append((_BUILD, tile, NOWHERE, targets))
    return builds + moves
