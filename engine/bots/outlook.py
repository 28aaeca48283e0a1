"""What a seat can tell about the game: how long it lasts, who leads, and which cards come."""

from collections import Counter
from collections.abc import Mapping
from math import ceil
from typing import NamedTuple, TypeAlias

from engine.board import SUPPLY
from engine.hexes import Hexes, unpack
from engine.names import LAND, Terrain
from engine.scoring import score_so_far
from engine.state import BUILDS_PER_TURN, Position
from engine.tile_rules import Builds
from engine.view import View

Odds: TypeAlias = Mapping[Terrain, float]

EVEN_ODDS: Odds = dict.fromkeys(LAND, 1 / len(LAND))
_CARDS_PER_TERRAIN = 5


class Outlook(NamedTuple):
    # The seat's turns after the one being planned.
    turns_left: int
    # Whether a rival moves again after the seat's last turn.
    answered: bool
    odds: Odds = EVEN_ODDS

    @property
    def hope(self) -> float:
        """How far a promise counts: 0 in the last turn, and nearly 1 in the first."""
        return self.turns_left / (self.turns_left + 2)


def look_out(position: Position, first_seat: int) -> Outlook:
    """The outlook of the seat to move, if every seat builds as fast as its tiles allow."""
    seats = len(position.settlements)
    place = (position.seat - first_seat) % seats
    turns_left = 0 if position.last_round else SUPPLY
    for seat, tiles in enumerate(position.tiles):
        supply = position.count_supply(seat)
        if seat == position.seat:
            supply -= position.builds_left + _count_builds(position, tiles.ready)
        else:
            supply -= _count_builds(position, tiles.ready & position.board.nomad_spaces)
        # A seat with a large supply has time to gain another building tile.
        lasting = _count_builds(position, tiles.held & position.board.locations)
        pace = BUILDS_PER_TURN + lasting + max(supply, 0) / SUPPLY
        moves_this_round = (seat - first_seat) % seats > place
        turns_left = min(turns_left, ceil(supply / pace) - moves_this_round)
    return Outlook(max(turns_left, 0), answered=place < seats - 1)


def find_leading_rival(view: View) -> int:
    position = view.position
    scores = score_so_far(position, view.goals, view.table.leavers)
    return min((s for s in scores if s.seat != position.seat), key=lambda s: s.rank).seat


def count_unseen(view: View) -> Odds:
    """The odds for a card in the pile or in a rival's hand."""
    seen = Counter([*view.discards, *view.removed, *view.cards])
    return _to_odds({terrain: _CARDS_PER_TERRAIN - seen[terrain] for terrain in LAND})


def count_next_draw(view: View) -> Odds:
    """The odds for the card that the seat to move draws when it ends its turn."""
    if view.pile_size:
        return count_unseen(view)
    reshuffled = Counter([*view.discards, view.position.terrain])
    return _to_odds({terrain: reshuffled[terrain] for terrain in LAND})


def _to_odds(counts: Mapping[Terrain, int]) -> Odds:
    # A scripted card looks like any other, so more may be seen than the deck holds.
    cards = {terrain: max(count, 0) for terrain, count in counts.items()}
    total = sum(cards.values())
    return {terrain: count / total for terrain, count in cards.items()} if total else EVEN_ODDS


def _count_builds(position: Position, homes: Hexes) -> int:
    board = position.board
    rules = [board.rules.tiles[board.tile_at(home)] for home in unpack(homes)]
    return sum(rule.steps for rule in rules if isinstance(rule, Builds))
