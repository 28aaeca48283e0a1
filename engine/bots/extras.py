"""What Nomads adds to a layout's worth: gold that was paid, nomad tiles, walls and lost rivals."""

from collections.abc import Callable, Sequence

from engine.bots.outlook import Outlook
from engine.hexes import NEIGHBOURS, ONLY, Hex, Hexes, around, unpack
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
        self._spaces: dict[Hexes, tuple[list[tuple[float, Hexes]], Hexes]] = {}

    def weigh(self, position: Position) -> float:
        worth: float = gold.count_paid(position, position.seat)
        if new := position.tiles[position.seat].new & position.board.nomad_spaces:
            worth += sum(map(self._price, unpack(new)))
        if walls := get_nomads(position).walls & self._start.free:
            worth += sum(map(self._weigh_wall, unpack(walls)))
        standing = sum(position.settlements) ^ position.settlements[position.seat]
        if removed := self._rivals ^ standing & self._rivals:
            worth += sum(map(self._weigh_removal, unpack(removed)))
        return worth

    def foresee(self, position: Position, tile: Tile | None) -> Callable[[Hexes], float]:
        """What `weigh` would give after an action with this tile on a hex, without making it."""
        now = self.weigh(position)
        kind = position.board.rules.tiles[tile].action if tile else ActionType.BUILD
        if kind in (ActionType.WALL, ActionType.REMOVE):
            weigh = self._weigh_wall if kind is ActionType.WALL else self._weigh_removal
            return lambda spot: now + weigh(unpack(spot)[0])
        prizes, anywhere = self._list_spaces(gold.find_untaken(position))
        if kind is ActionType.BUILD:
            for _, paid, hexes in gold.list_offers(position, is_mandatory=tile is None):
                prizes, anywhere = [*prizes, (paid, hexes)], anywhere | hexes
        return lambda spot: (
            now + sum([prize for prize, hexes in prizes if hexes & spot])
            if anywhere & spot
            else now
        )

    def _list_spaces(self, untaken: Hexes) -> tuple[list[tuple[float, Hexes]], Hexes]:
        """The price of each nomad tile with the hexes that take it, and all of those hexes."""
        if untaken not in self._spaces:
            prizes = [(self._price(space), NEIGHBOURS[space]) for space in unpack(untaken)]
            self._spaces[untaken] = prizes, around(untaken)
        return self._spaces[untaken]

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
