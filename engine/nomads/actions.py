"""Making one action."""

from typing import Any

from engine import tiles
from engine.hexes import NEIGHBOURS, ONLY, Hex, around, unpack
from engine.names import ActionType, Goal, Tile
from engine.nomads import gold
from engine.nomads.options import WALLS, find_targets, get_nomads, takes_outpost
from engine.nomads.refusals import check
from engine.settling import settle
from engine.state import Action, Nomads, Payment, Position, replace_at
from engine.targets import get_terrain


def act(position: Position, action: Action) -> Position:
    """The position after any action but an undo or the turn's end. Raises `Refusal`."""
    check(position, action)
    kind, tile, origin, target = action
    position = _take_up(position, tile)
    if target is None:
        return _change(position, has_outpost=True)
    if kind is ActionType.WALL:
        position = _put_wall(position, target)
    elif kind is ActionType.REMOVE:
        position = _send_back(position, target)
    else:
        paid = position if origin else _pay(position, tile, target)
        position = _take_nomad_tiles(settle(paid, tile, origin, target), target)
    return _count_step(position, tile)


def forget_turn(nomads: Nomads) -> Nomads:
    return Nomads(nomads.goals, nomads.walls, nomads.payments, nomads.last_round)


def _take_up(position: Position, tile: Tile | None) -> Position:
    """Go on with the tile under way, or give that up and spend another."""
    nomads, board = get_nomads(position), position.board
    if tile is None:
        return _change(position, under_way=None, steps_left=0)
    if tile is nomads.under_way:
        return position
    spent = tiles.spend(position.tiles[position.seat], board.locations_of[tile])
    position = position._replace(tiles=replace_at(position.tiles, position.seat, spent))
    rule = board.rules.tiles[tile]
    if rule.action is not ActionType.USE:
        return _change(position, under_way=tile, steps_left=rule.steps)
    within_donation = nomads.under_way and takes_outpost(position, nomads.under_way)
    return position if within_donation else _change(position, under_way=None, steps_left=0)


def _count_step(position: Position, tile: Tile | None) -> Position:
    """A tile ends early when what it needs has run out."""
    if tile is None:
        return position
    nomads, kind = get_nomads(position), position.board.rules.tiles[tile].action
    left = nomads.steps_left - 1
    if kind is ActionType.REMOVE:
        left = sum(bool(own & nomads.exposed) for own in position.settlements)
    elif kind is ActionType.WALL:
        left = min(left, WALLS - nomads.walls.bit_count())
    elif kind is ActionType.BUILD and left:
        room = position.board.hexes_of[get_terrain(position, tile)] & position.free
        left = min(left, position.count_supply(position.seat), room.bit_count())
    return _change(position, under_way=tile if left else None, steps_left=left)


def _pay(position: Position, tile: Tile | None, target: Hex) -> Position:
    """All that makes a build differ from a move, before the settlement is put down."""
    nomads, spot = get_nomads(position), ONLY[target]
    offers = gold.list_offers(position, is_mandatory=tile is None)
    earned = [Payment(position.seat, goal, n, target) for goal, n, hexes in offers if hexes & spot]
    nomads = nomads._replace(
        payments=(*nomads.payments, *earned),
        has_outpost=nomads.has_outpost and not takes_outpost(position, tile),
        last_round=nomads.last_round or position.count_supply(position.seat) == 1,
        mandatory=nomads.mandatory if tile else nomads.mandatory | spot,
    )
    return position._replace(nomads=nomads)


def _take_nomad_tiles(position: Position, target: Hex) -> Position:
    board, seat, nomads = position.board, position.seat, get_nomads(position)
    held = position.tiles[seat]
    for space in unpack(gold.find_untaken(position) & NEIGHBOURS[target]):
        held = held._replace(ever_taken=held.ever_taken | ONLY[space])
        if board.tile_at(space) is Tile.TREASURE:
            found = Payment(seat, Goal.TREASURE, gold.TREASURE, space)
            nomads = nomads._replace(payments=(*nomads.payments, found))
        else:
            held = held._replace(new=held.new | ONLY[space])
    return position._replace(tiles=replace_at(position.tiles, seat, held), nomads=nomads)


def _put_wall(position: Position, target: Hex) -> Position:
    walls = get_nomads(position).walls | ONLY[target]
    return _change(position._replace(free=position.free ^ ONLY[target]), walls=walls)


def _send_back(position: Position, target: Hex) -> Position:
    spot, exposed = ONLY[target], find_targets(position, Tile.SWORD, None)
    victim = next(seat for seat, own in enumerate(position.settlements) if own & spot)
    left = position.settlements[victim] ^ spot
    kept = tiles.lose(position.tiles[victim], position.board, around(left))
    position = position._replace(
        settlements=replace_at(position.settlements, victim, left),
        tiles=replace_at(position.tiles, victim, kept),
        free=position.free | spot,
    )
    return _change(position, exposed=exposed & ~left & ~spot)


def _change(position: Position, **changes: Any) -> Position:
    return position._replace(nomads=get_nomads(position)._replace(**changes))
