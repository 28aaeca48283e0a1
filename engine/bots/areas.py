"""A seat's areas, kept up to date one settlement at a time, which is far faster than afresh."""

from typing import TypeAlias

from engine.hexes import NEIGHBOURS, ONLY, Hex, Hexes, split_areas
from engine.names import Goal

Areas: TypeAlias = list[Hexes]

AREA_GOALS = frozenset({Goal.MERCHANTS, Goal.HERMITS, Goal.CITIZENS, Goal.SOVEREIGNS})


def add_settlement(areas: Areas, target: Hex) -> Areas:
    joined, beside = ONLY[target], NEIGHBOURS[target]
    changed = []
    for area in areas:
        if area & beside:
            joined |= area
        else:
            changed.append(area)
    changed.append(joined)
    return changed


def lift_settlement(areas: Areas, origin: Hex) -> Areas:
    spot = ONLY[origin]
    changed = []
    for area in areas:
        if area & spot:
            changed += split_areas(area ^ spot)
        else:
            changed.append(area)
    return changed
