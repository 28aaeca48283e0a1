"""Score sheets, and scoring any position."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from engine.board import ALL_LETTERS, LETTERS, Board, lay_board, read_board
from engine.errors import Rule
from engine.formats.games import describe_result
from engine.formats.starts import can_hold_settlement
from engine.hexes import BY_NAME, NOWHERE, ONLY, SIZE, Hexes
from engine.names import Expansion, Goal
from engine.rulesets import get_newest_ruleset
from engine.scoring import Score, score_position
from engine.setup import MAX_SEATS
from games.common.errors import Code, Problem
from games.common.fields import Hex, HexName
from games.common.shapes import Input, Output
from games.models import App
from games.rulebook.checks import check_pools, require_opt_in
from games.rulebook.setups import Goals, Sections


def _read_row(text: str) -> str:
    row = text.strip().upper()
    if len(row) != SIZE or not set(row) <= set(ALL_LETTERS) or not text.strip().isascii():
        raise ValueError(f"A row is {SIZE} of the letters {' '.join(LETTERS)}.")
    return row


Rows = Annotated[
    list[Annotated[str, AfterValidator(_read_row)]], Field(min_length=SIZE, max_length=SIZE)
]
Settlements = Annotated[list[HexName], Field(max_length=SIZE * SIZE)]


class PositionInput(Input):
    """Any position to score, such as a game on a real table."""

    board: Rows | None = None
    """Twenty rows of twenty letters. Give this or `sections`."""
    sections: Sections | None = None
    """The four sections that make the board."""
    goals: Goals
    """Any goal cards. The castles are always scored."""
    settlements: Annotated[list[Settlements], Field(min_length=1, max_length=MAX_SEATS)]
    """The hexes of each seat's settlements."""

    @model_validator(mode="after")
    def _check_one_board(self) -> Self:
        if (self.board is None) == (self.sections is None):
            raise ValueError("Give either `board` or `sections`.")
        return self


class ScoreLine(Output):
    """What one goal card, or the castles, paid one seat."""

    goal: Goal
    """The goal card, `castles` or `treasure`."""
    gold: int
    """The gold that it paid."""
    hexes: list[Hex]
    """The hexes that earned it: towns for castles and Merchants, otherwise settlements."""


class SeatResult(Output):
    """One seat's score sheet."""

    seat: int
    """The seat's number."""
    rank: int
    """1 for the winner. Seats that tie share a rank."""
    gold: int
    """The sum of the lines."""
    lines: list[ScoreLine]
    """A line for each goal card, then the castles, and with a nomad space `treasure`."""


class Result(Output):
    """The score sheet."""

    seats: list[SeatResult]
    """In seat order."""


def score(app: App, position: PositionInput) -> Result:
    """The score sheet of any position that could stand on a table."""
    rules = get_newest_ruleset(app.expansions or ())
    check_pools(rules, position.sections, position.goals, "")
    for index, goal in enumerate(position.goals):
        if rules.pays_during_play(goal):
            detail = f"{goal.title()} pays during play, so a position can't tell its gold."
            raise Problem(Code.INVALID_REQUEST, detail, pointer=f"/goals/{index}")
    if position.sections:
        board = lay_board(tuple(section.to_section() for section in position.sections), rules)
    else:
        board = read_board(position.board or (), rules=rules)
    if board.nomad_spaces:
        require_opt_in(app, [Expansion.NOMADS], "/board")
    return present_result(score_position(board, position.goals, _place_all(board, position)))


def present_result(scores: Iterable[Score]) -> Result:
    return Result.model_validate(describe_result(scores))


def _place_all(board: Board, position: PositionInput) -> list[Hexes]:
    settlements = [NOWHERE] * len(position.settlements)
    for seat, names in enumerate(position.settlements):
        for index, name in enumerate(names):
            hex_, pointer = BY_NAME[name], f"/settlements/{seat}/{index}"
            terrain = board.terrain_at(hex_)
            if not can_hold_settlement(board, hex_):
                found = terrain.replace("_", " ")
                detail = f"{name} is a {found}; a settlement stands on land or water."
                raise Problem(
                    Rule.WRONG_TERRAIN, detail, pointer=pointer, hex=name, terrain=terrain
                )
            if any(placed & ONLY[hex_] for placed in settlements):
                detail = f"{name} is listed twice; a hex holds one settlement."
                raise Problem(Rule.OCCUPIED, detail, pointer=pointer, hex=name)
            settlements[seat] |= ONLY[hex_]
    return settlements
