"""Sparing a search from appraising the same poor actions again at each depth."""

from collections import defaultdict
from collections.abc import Mapping
from operator import itemgetter
from typing import TypeAlias

from engine.hexes import NEIGHBOURS, NOWHERE, ONLY, Hex, Hexes, complete_line
from engine.names import Goal, Tile
from engine.state import BUILDS_PER_TURN, Position

# The targets of one tile, by the settlement that moves there, or by None if none does.
Choices: TypeAlias = dict[Hex | None, Hexes]
# By tile, origin and target.
Gains: TypeAlias = Mapping[tuple[Tile | None, Hex | None, Hex], float]

# How many of a tile's known actions get another try.
_RETRIED = 3


class Pruner:
    """Remembers, for one search, what each action gained when it was last appraised."""

    def __init__(self) -> None:
        self._gains: dict[tuple[Tile | None, Hex | None, Hex], float] = {}
        self._known: dict[Tile | None, Choices] = defaultdict(dict)
        # Each tile's known origins and targets, the best first.
        self._ranked: dict[Tile | None, list[tuple[Hex | None, Hexes]]] = {}

    def remember(self, gains: Gains) -> None:
        for tile, origin, target in gains.keys() - self._gains.keys():
            known = self._known[tile]
            known[origin] = known.get(origin, NOWHERE) | ONLY[target]
        self._gains.update(gains)
        self._ranked = {tile: [] for tile in self._known}
        for (tile, origin, target), _ in sorted(
            self._gains.items(), key=itemgetter(1), reverse=True
        ):
            self._ranked[tile].append((origin, ONLY[target]))

    def narrow(self, tile: Tile | None, choices: Choices, stirred: Hexes) -> Choices:
        """Of one tile's actions: the unknown, those onto stirred hexes, and the best few others."""
        if tile not in self._ranked:
            return choices
        known, kept, stale, count = self._known[tile], {}, {}, 0
        for origin, targets in choices.items():
            old = targets & known.get(origin, NOWHERE)
            if old := old ^ old & stirred:
                stale[origin] = old
                count += old.bit_count()
            if old != targets:
                kept[origin] = targets ^ old
        if count <= _RETRIED:
            return choices
        wanted = _RETRIED
        for origin, spot in self._ranked[tile]:
            if origin in stale and stale[origin] & spot:
                kept[origin] = kept.get(origin, NOWHERE) | spot
                if not (wanted := wanted - 1):
                    break
        return kept


def find_stirred(position: Position, last: Hex | None) -> Hexes:
    """The hexes whose gain has most likely changed with an action on the hex `last`."""
    stirred, nomads = NEIGHBOURS[last] if last else NOWHERE, position.nomads
    if nomads and position.built == BUILDS_PER_TURN - 1 and Goal.FAMILIES in nomads.goals:
        return stirred | complete_line(nomads.mandatory)
    return stirred
