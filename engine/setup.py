"""All that is fixed when a game is created, and how to draw it."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from engine.board import SUPPLY, Board, Section, lay_board, lay_nomad_tiles
from engine.chance import roll, shuffle
from engine.hexes import NOWHERE, Hex, Hexes, unpack
from engine.names import Goal, Terrain, Tile
from engine.rulesets import BASE_GAME, Ruleset, get_ruleset

MIN_SEATS = 2
MAX_SEATS = 5
SECTIONS_IN_PLAY = 4
GOALS_IN_PLAY = 3
TIMEOUTS_TO_FORFEIT = 3

FIRST_GAME_SECTIONS = tuple(map(Section, (Tile.TAVERN, Tile.PADDOCK, Tile.OASIS, Tile.FARM)))
FIRST_GAME_GOALS = (Goal.FISHERMEN, Goal.KNIGHTS, Goal.MERCHANTS)


class Start(NamedTuple):
    """What one seat has when a game begins from a position."""

    settlements: Hexes = NOWHERE
    # The locations whose tiles it holds.
    tiles: Hexes = NOWHERE
    supply: int = SUPPLY


class Setup(NamedTuple):
    seats: int
    sections: tuple[Section, ...]
    goals: tuple[Goal, ...]
    seed: bytes
    cards: tuple[Terrain, ...] = ()
    invited: tuple[int, ...] = ()
    timeouts_to_forfeit: int = TIMEOUTS_TO_FORFEIT
    # Not the newest, so that a set-up that names no version always gives the same game.
    rules_version: int = BASE_GAME.version
    expansions: tuple[str, ...] = ()
    # Nomad tiles that lie on these spaces whatever the seed.
    nomads: tuple[tuple[Hex, Tile], ...] = ()
    # One for each seat, or none for an empty board.
    start: tuple[Start, ...] = ()
    # The game is scored at once when the seat that begins has had this many turns.
    turns: int | None = None
    # Whether somebody chose the seed, and so knows the whole deal.
    has_chosen_seed: bool = False

    @property
    def last_turn(self) -> int | None:
        return self.turns and (self.turns - 1) * self.seats + 1

    @property
    def rules(self) -> Ruleset:
        return get_ruleset(self.rules_version, self.expansions)

    @property
    def is_scripted(self) -> bool:
        return bool(self.cards or self.nomads or self.has_chosen_seed)


def draw_sections(seed: bytes, rules: Ruleset = BASE_GAME) -> tuple[Section, ...]:
    names = shuffle(seed, "sections", rules.sections)[:SECTIONS_IN_PLAY]
    return tuple(Section(name, roll(seed, f"rotated:{i}") % 2 == 1) for i, name in enumerate(names))


def draw_goals(
    seed: bytes, exclude: Collection[Goal] = (), rules: Ruleset = BASE_GAME
) -> tuple[Goal, ...]:
    return shuffle(seed, "goals", [g for g in rules.goal_cards if g not in exclude])[:GOALS_IN_PLAY]


def draw_first_seat(seed: bytes, seats: int) -> int:
    return roll(seed, "first_seat") % seats


def set_up_board(setup: Setup) -> Board:
    """With a tile on each nomad space, in reading order. A fixed tile leaves the pile first."""
    board = lay_board(setup.sections, setup.rules)
    if setup.start:
        pieces = tuple(seat.settlements.bit_count() + seat.supply for seat in setup.start)
        board = replace(board, pieces=pieces)
    if not board.nomad_spaces:
        return board
    fixed, pile = dict(setup.nomads), list(shuffle(setup.seed, "nomads", board.rules.nomad_tiles))
    for tile in fixed.values():
        if tile in pile:
            pile.remove(tile)
    dealt = {space: fixed.get(space) or pile.pop(0) for space in unpack(board.nomad_spaces)}
    return lay_nomad_tiles(board, dealt)
