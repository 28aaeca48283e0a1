"""What a seat's settlements promise for each goal. In the last turn that is the gold itself."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import exp, log, sqrt
from typing import NamedTuple, TypeAlias

from engine.board import Board
from engine.bots.areas import Areas
from engine.bots.outlook import Outlook
from engine.bots.weights import Weights
from engine.hexes import EVERYWHERE, NOWHERE, ROWS, SECTORS, Hexes, around, count_rows, split_areas
from engine.names import Goal, Terrain

Gauge: TypeAlias = Callable[[Hexes, Areas], float]
Prizes: TypeAlias = tuple[int, ...]

_LORDS_PRIZES, _SOVEREIGNS_PRIZES = (12, 6), (12,)
_LONGEST_LINK = 4
_ROUNDING = 1e-6


class Scene(NamedTuple):
    """All that stays the same while one seat plans its turn."""

    board: Board
    # The seat's settlements when it began to plan.
    own: Hexes
    rivals: tuple[Hexes, ...]
    # The hexes that no rival holds.
    room: Hexes
    outlook: Outlook
    weights: Weights

    def discount(self, weight: float) -> float:
        """What one gold counts for: the weight at first, and exactly 1 at the end."""
        return 1 + (weight - 1) * self.outlook.hope

    def measure_doubt(self, weight: float) -> float:
        """How far a lead over the rivals may yet swing, in settlements."""
        turns_left, answered, _ = self.outlook
        return weight * sqrt(turns_left + answered / 2)


def find_paying_hexes(board: Board, goal: Goal) -> Hexes:
    """Where a settlement earns the goal's gold all by itself."""
    water, mountains = board.hexes_of[Terrain.WATER], board.hexes_of[Terrain.MOUNTAIN]
    match goal:
        case Goal.FISHERMEN:
            return around(water) & ~water
        case Goal.MINERS:
            return around(mountains) & ~mountains
        case Goal.WORKERS:
            return around(board.towns)
    return NOWHERE


def make_gauge(scene: Scene, goal: Goal) -> Gauge:
    if goal in _GAUGES:
        return _GAUGES[goal](scene)
    paying, gold = (
        find_paying_hexes(scene.board, goal),
        scene.discount(getattr(scene.weights, goal)),
    )
    return lambda own, areas: gold * (own & paying).bit_count()


def _gauge_merchants(scene: Scene) -> Gauge:
    weights, hope, towns = scene.weights, scene.outlook.hope, scene.board.towns
    land, gold = scene.board.land & scene.room, 4 * scene.discount(weights.merchants)

    @cache
    def survey(area: Hexes) -> tuple[Hexes, float]:
        """The towns that an area links, and credit for the nearest that it could link next."""
        reach = around(area)
        touched = reach & towns
        if not touched:
            return NOWHERE, 0.0
        linked = touched if touched.bit_count() > 1 else NOWHERE
        credit = 0.0 if linked else weights.merchants_town
        prize = (4 if linked else 8) * weights.merchants_link
        for _ in range(_LONGEST_LINK):
            reach |= around(reach & land)
            if reach & towns != touched:
                return linked, hope * (credit + prize)
            prize *= weights.merchants_decay
        return linked, hope * credit

    def gauge(own: Hexes, areas: Areas) -> float:
        linked, total, best = NOWHERE, 0.0, 0.0
        for area in areas:
            towns, credit = survey(area)
            linked |= towns
            total += credit
            if credit > best:
                best = credit
        # Not every link that is begun can be finished, so all but the best count half.
        return gold * linked.bit_count() + (total + best) / 2

    return gauge


def _gauge_discoverers(scene: Scene) -> Gauge:
    gold = scene.discount(scene.weights.discoverers)
    return lambda own, areas: gold * count_rows(own)


def _gauge_knights(scene: Scene) -> Gauge:
    gold, land = 2 * scene.discount(scene.weights.knights), scene.board.land & scene.room
    credit = scene.weights.knights_room * scene.outlook.hope
    rows = [(row, credit * (row & land).bit_count()) for row in ROWS]
    # A row gains no more than the new settlements bring, so most rows need no look.
    began = scene.own
    ranked = sorted([(gold * (began & row).bit_count() + room, row, room) for row, room in rows])[
        ::-1
    ]
    elsewhere = EVERYWHERE ^ began

    def gauge(own: Hexes, areas: Areas) -> float:
        best, most_gained = 0.0, gold * (own & elsewhere).bit_count() + _ROUNDING
        for before, row, room in ranked:
            if before + most_gained < best:
                break
            if (worth := gold * (own & row).bit_count() + room) > best:
                best = worth
        return best

    return gauge


def _gauge_hermits(scene: Scene) -> Gauge:
    gold = scene.discount(scene.weights.hermits)
    return lambda own, areas: gold * len(areas)


def _gauge_citizens(scene: Scene) -> Gauge:
    gold = scene.discount(scene.weights.citizens)
    credit = scene.weights.second_area * scene.outlook.hope
    can_grow = scene.outlook.turns_left > 0

    def gauge(own: Hexes, areas: Areas) -> float:
        *_, second, largest = 0, 0, *sorted(map(int.bit_count, areas))
        return gold * (largest / 2 if can_grow else largest // 2) + credit * second

    return gauge


def _gauge_farmers(scene: Scene) -> Gauge:
    weights, hope = scene.weights, scene.outlook.hope
    gold, doubt = 3 * scene.discount(weights.farmers), weights.farmers_doubt * hope

    @cache
    def weigh(*counts: int) -> float:
        fewest = min(counts)
        if not doubt:
            return gold * fewest
        # A soft minimum: any sector may end as the weakest, and the weak ones most likely.
        soft = fewest - doubt * log(sum(exp((fewest - count) / doubt) for count in counts))
        return gold * soft + weights.farmers_foothold * hope * sum(map(bool, counts))

    return _gauge_sectors(weigh)


def _gauge_lords(scene: Scene) -> Gauge:
    weights = scene.weights
    gold, doubt = scene.discount(weights.lords), scene.measure_doubt(weights.lords_doubt)
    foothold = weights.lords_foothold * scene.outlook.hope
    theirs = [tuple((rival & sector).bit_count() for rival in scene.rivals) for sector in SECTORS]

    @cache
    def weigh(*counts: int) -> float:
        return sum(
            gold * _expect_lead(_LORDS_PRIZES, count, rivals, doubt) + (foothold if count else 0)
            for count, rivals in zip(counts, theirs, strict=True)
        )

    return _gauge_sectors(weigh)


def _gauge_sovereigns(scene: Scene) -> Gauge:
    weights = scene.weights
    gold, doubt = scene.discount(weights.sovereigns), scene.measure_doubt(weights.sovereigns_doubt)
    theirs = tuple(_measure_largest(split_areas(rival)) for rival in scene.rivals)

    @cache
    def weigh(largest: int) -> float:
        return gold * _expect_lead(_SOVEREIGNS_PRIZES, largest, theirs, doubt)

    return lambda own, areas: weigh(_measure_largest(areas))


def _gauge_sectors(weigh: Callable[[int, int, int, int], float]) -> Gauge:
    first, second, third, fourth = SECTORS
    return lambda own, areas: weigh(
        (own & first).bit_count(),
        (own & second).bit_count(),
        (own & third).bit_count(),
        (own & fourth).bit_count(),
    )


def _measure_largest(areas: Areas) -> int:
    return max(map(int.bit_count, areas)) if areas else 0


@lru_cache(maxsize=4096)
def _expect_lead(prizes: Prizes, count: int, rivals: tuple[int, ...], doubt: float) -> float:
    """The lead that a contest of counts gives, averaged over how far the count may yet swing."""
    width = 1 + 2 * doubt
    swings = range(-int(width), int(width) + 1)
    total = sum((width - abs(s)) * _count_lead(prizes, count + s, rivals) for s in swings)
    return total / sum(width - abs(swing) for swing in swings)


@lru_cache(maxsize=4096)
def _count_lead(prizes: Prizes, count: int, rivals: Sequence[int]) -> float:
    """The seat's prize less the mean of its rivals' prizes."""
    prize_for = dict(zip(sorted({count, *rivals}, reverse=True), prizes, strict=False))
    return prize_for.get(count, 0) - sum(prize_for.get(n, 0) for n in rivals) / len(rivals)


_GAUGES: dict[Goal, Callable[[Scene], Gauge]] = {
    Goal.MERCHANTS: _gauge_merchants,
    Goal.DISCOVERERS: _gauge_discoverers,
    Goal.KNIGHTS: _gauge_knights,
    Goal.HERMITS: _gauge_hermits,
    Goal.CITIZENS: _gauge_citizens,
    Goal.FARMERS: _gauge_farmers,
    Goal.LORDS: _gauge_lords,
    Goal.SOVEREIGNS: _gauge_sovereigns,
}
