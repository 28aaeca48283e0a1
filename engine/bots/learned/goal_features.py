"""The numbers that tell how a seat stands with each goal card."""

from collections.abc import Callable
from functools import lru_cache

from engine.bots.learned.prospects import Numbers, Prospects, spread
from engine.hexes import (
    NOWHERE,
    ROWS,
    SECTORS,
    Hexes,
    around,
    around_two,
    count_rows,
    find_lines,
    split_areas,
)
from engine.names import LAND, Goal
from engine.state import BUILDS_PER_TURN


def _describe_paying(seat: Prospects, line: Goal) -> Numbers:
    paying = seat.deal.paying[line]
    return [(seat.own & ~paying).bit_count(), *_describe_hexes(seat, paying & seat.land)]


def _describe_hexes(seat: Prospects, free: Hexes) -> Numbers:
    return [
        free.bit_count() // 4,
        *[min((ring & free).bit_count(), 20) for ring in seat.rings[:2]],
        (seat.rings[3] & free).bit_count() // 4,
        *seat.access(free),
        *seat.access(free & around(free)),
    ]


def _describe_merchants(seat: Prospects, line: Goal) -> Numbers:
    """For areas at one town and at several: how many are each number of builds from another."""
    towns, gaps = seat.board.towns, [[0] * 5, [0] * 5]
    prizes, by_tiles = [0] * len(LAND), 0
    for area in seat.areas:
        reach = beside = around(area)
        if touched := reach & towns:
            is_linked, wanted = touched.bit_count() > 1, around(towns ^ touched) & seat.land
            gap = 0
            while gap < 4 and not reach & wanted:
                reach, gap = reach | around(reach & seat.land), gap + 1
            gaps[is_linked][gap] += 1
            for index, ground in enumerate(seat.grounds if gap < BUILDS_PER_TURN else ()):
                if ground & wanted and spread(beside & ground, ground) & wanted:
                    prizes[index] = max(prizes[index], 2 - is_linked)
            if not gap:
                by_tiles += any(targets & beside & wanted for targets in seat.by_tiles.values())
    others = towns & ~seat.adjacent
    return [
        *(*gaps[0], *gaps[1], sum(prizes), by_tiles, len(seat.areas)),
        *seat.access(around(others)),
        *[(around(ring) & others).bit_count() for ring in seat.rings[::2]],
    ]


def _describe_discoverers(seat: Prospects, line: Goal) -> Numbers:
    new = sum([row for row in ROWS if not row & seat.own])
    return [
        *seat.access(new),
        *[count_rows(ring & new) for ring in seat.rings[::2]],
        sum([min(count_rows(reach & new), BUILDS_PER_TURN) for _, reach in seat.cards]),
    ]


def _describe_knights(seat: Prospects, line: Goal) -> Numbers:
    rows = [((row & seat.own).bit_count(), (row & seat.land).bit_count(), row) for row in ROWS]
    rows.sort(key=lambda row: -3 * row[0] - row[1])
    numbers = []
    for count, room, row in rows[:2]:
        near = [(ring & row).bit_count() for ring in seat.rings[:3:2]]
        numbers += [count, room, *near, *seat.access(row)]
    return numbers


def _describe_hermits(seat: Prospects, line: Goal) -> Numbers:
    apart = seat.land & ~seat.adjacent
    return [seat.own.bit_count() - len(seat.areas), *seat.access(apart)]


def _describe_largest(seat: Prospects, line: Goal) -> Numbers:
    largest, second, *_ = *seat.areas, NOWHERE, NOWHERE
    size, beside = largest.bit_count(), around(largest) & seat.land
    steps = [around(beside), around(around(beside) & seat.land)]
    joinable = [sum([a.bit_count() for a in seat.areas[1:] if a & step]) for step in steps]
    numbers = [size, second.bit_count(), len(seat.areas), *joinable, *seat.access(beside)]
    if line is Goal.SOVEREIGNS:
        lead = size - max(map(_measure_largest, seat.rivals))
        numbers += [_clip(lead, 3), _clip(lead, 10)]
    return numbers


@lru_cache(maxsize=16)
def _measure_largest(settlements: Hexes) -> int:
    return max(map(int.bit_count, split_areas(settlements)), default=0)


def _describe_farmers(seat: Prospects, line: Goal) -> Numbers:
    counts = sorted(((seat.own & sector).bit_count(), sector) for sector in SECTORS)
    return [
        *[count for count, _ in counts],
        *[min(count, 1) for count, _ in counts[:3]],
        *[seat.measure_nearness(sector) for _, sector in counts[:3]],
        *seat.access(counts[0][1]),
        *seat.access(counts[1][1]),
    ]


def _describe_lords(seat: Prospects, line: Goal) -> Numbers:
    leads = sorted(
        ((seat.own & s).bit_count() - max([(rival & s).bit_count() for rival in seat.rivals]), s)
        for s in SECTORS
    )
    return [
        *[_clip(lead, 9) for lead, _ in leads],
        *[sum([_clip(lead, most) for lead, _ in leads]) for most in (1, 3, 5)],
        *[seat.measure_nearness(sector) for _, sector in leads],
        len([sector for sector in SECTORS if sector & seat.own]),
        *seat.access(min(leads, key=lambda pair: abs(pair[0] + 1))[1]),
        *seat.access(sum([sector for lead, sector in leads if -5 <= lead <= 2])),
    ]


def _describe_families(seat: Prospects, line: Goal) -> Numbers:
    """How many cards can begin a line of three, and how many have one within their reach."""
    lines = [find_lines(reach) for _, reach in seat.cards]
    begun = [first for (first, _), hexes in zip(seat.cards, lines, strict=True) if first & hexes]
    return [len(begun), len(lines) - lines.count(NOWHERE), seat.turns * len(begun)]


def _describe_shepherds(seat: Prospects, line: Goal) -> Numbers:
    """The hexes that have no free neighbour of their terrain, and those that have at most one."""
    lone = sum([ground & ~around(ground) for ground in seat.grounds])
    thin = sum([ground & ~around_two(ground) for ground in seat.grounds])
    near = [(ring & hexes).bit_count() for hexes in (lone, thin) for ring in seat.rings[:3:2]]
    return [lone.bit_count(), *near, *seat.access(lone), *seat.access(thin)]


def _describe_ambassadors(seat: Prospects, line: Goal) -> Numbers:
    return _describe_hexes(seat, around(sum(seat.rivals)) & seat.land)


def _clip(number: int, most: int) -> int:
    return most if number > most else -most if number < -most else number


DESCRIBERS: dict[Goal, Callable[[Prospects, Goal], Numbers]] = {
    Goal.FISHERMEN: _describe_paying,
    Goal.MINERS: _describe_paying,
    Goal.WORKERS: _describe_paying,
    Goal.MERCHANTS: _describe_merchants,
    Goal.DISCOVERERS: _describe_discoverers,
    Goal.KNIGHTS: _describe_knights,
    Goal.HERMITS: _describe_hermits,
    Goal.CITIZENS: _describe_largest,
    Goal.FARMERS: _describe_farmers,
    Goal.LORDS: _describe_lords,
    Goal.SOVEREIGNS: _describe_largest,
    Goal.FAMILIES: _describe_families,
    Goal.SHEPHERDS: _describe_shepherds,
    Goal.AMBASSADORS: _describe_ambassadors,
}
