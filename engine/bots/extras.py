"""What Nomads adds to a layout's worth: gold that was paid, nomad tiles, walls and lost rivals."""

from collections.abc import Iterator, Sequence

from engine.bots.outlook import Outlook
from engine.hexes import ONLY, Hex, Hexes, around, unpack
from engine.names import ActionType, Goal, Tile
from engine.nomads import gold
from engine.nomads.options import get_nomads
from engine.scoring import count_gold
from engine.state import Position, replace_at

# These are set by hand. First, the gold that a nomad tile brings in the next turn.
_PRICES = {Tile.RESETTLEMENT: 2.0, Tile.OUTPOST: 1.5, Tile.SWORD: 2.0}
_DONATION = 3.0
# A wall that is in a rival's way, and one that is only in ours.
_BLOCKING_WALL, _IDLE_WALL = 0.3, -0.05
# What a rival loses with a location tile, for each turn left.
_LOST_TILE = 1.2


class Extras:
    """For the seat to move, against the walls and rivals as they stand."""

    def __init__(self, position: Position, goals: Sequence[Goal], outlook: Outlook) -> None:
        self._start, self._goals, self._outlook = position, goals, outlook
        self._rivals = sum(position.settlements) ^ position.settlements[position.seat]
        self._in_their_way = around(self._rivals) if outlook.turns_left or outlook.answered else 0
        self._harm: dict[Hex, float] = {}

    def weigh(self, position: Position) -> float:
        new = position.tiles[position.seat].new & position.board.nomad_spaces
        walls = get_nomads(position).walls & self._start.free
        standing = sum(position.settlements) ^ position.settlements[position.seat]
        return (
            gold.count_paid(position, position.seat)
            + sum(map(self._price, unpack(new)))
            + sum(map(self._weigh_wall, unpack(walls)))
            + sum(map(self._weigh_removal, unpack(self._rivals & ~standing)))
        )

    def weigh_each(
        self, position: Position, tile: Tile | None, targets: Hexes
    ) -> Iterator[tuple[Hex | None, float]]:
        """What `weigh` would give after an action with this tile on each hex, without making it."""
        now = self.weigh(position)
        kind = position.board.rules.tiles[tile].action if tile else ActionType.BUILD
        if kind is ActionType.USE:
            yield None, now
        elif kind in (ActionType.WALL, ActionType.REMOVE):
            weigh = self._weigh_wall if kind is ActionType.WALL else self._weigh_removal
            yield from ((target, now + weigh(target)) for target in unpack(targets))
        else:
            prizes = self._list_prizes(position, tile, targets)
            for target in unpack(targets):
                yield target, now + sum([prize for prize, hexes in prizes if hexes & ONLY[target]])

    def _list_prizes(
        self, position: Position, tile: Tile | None, targets: Hexes
    ) -> list[tuple[float, Hexes]]:
        spaces = unpack(gold.find_untaken(position) & around(targets))
        prizes = [(self._price(space), around(ONLY[space])) for space in spaces]
        if not position.board.rules.is_moving(tile):
            offers = gold.list_offers(position, is_mandatory=tile is None)
            prizes += [(paid, hexes) for _, paid, hexes in offers if hexes & targets]
        return prizes

    def _price(self, space: Hex) -> float:
        tile = self._start.board.tile_at(space)
        if tile is Tile.TREASURE:
            return gold.TREASURE
        return _PRICES.get(tile, _DONATION) if self._outlook.turns_left else 0

    def _weigh_wall(self, wall: Hex) -> float:
        return _BLOCKING_WALL if self._in_their_way & ONLY[wall] else _IDLE_WALL

    def _weigh_removal(self, target: Hex) -> float:
        """What its owner loses, shared among the rivals."""
        if target not in self._harm:
            board, before = self._start.board, self._start.settlements
            seat = next((n for n, own in enumerate(before) if own & ONLY[target]), None)
            if seat is None or seat == self._start.seat:
                return 0
            after = replace_at(before, seat, before[seat] ^ ONLY[target])
            was = count_gold(self._start, self._goals, seat)
            now = count_gold(self._start._replace(settlements=after), self._goals, seat)
            lost = self._start.tiles[seat].held & board.locations & ~around(after[seat])
            harm = was - now + _LOST_TILE * self._outlook.turns_left * lost.bit_count()
            self._harm[target] = (harm + self._outlook.hope) / (len(before) - 1)
        return self._harm[target]
