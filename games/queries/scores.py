from engine.board import Board, lay_board, read_board
from engine.errors import Rule
from engine.hexes import BY_NAME, NOWHERE, ONLY, Hexes
from engine.names import LAND, Terrain
from engine.scoring import score_position
from games import present
from games.errors import Problem
from games.shapes.scores import PositionInput, Result


def score(position: PositionInput) -> Result:
    """The score sheet of any position that could stand on a table."""
    if position.sections:
        board = lay_board(tuple(section.to_section() for section in position.sections))
    else:
        board = read_board(position.board or ())
    return present.result(score_position(board, position.goals, _place_all(board, position)))


def _place_all(board: Board, position: PositionInput) -> list[Hexes]:
    settlements = [NOWHERE] * len(position.settlements)
    for seat, names in enumerate(position.settlements):
        for index, name in enumerate(names):
            hex_, pointer = BY_NAME[name], f"/settlements/{seat}/{index}"
            terrain = board.terrain_at(hex_)
            if terrain not in (*LAND, Terrain.WATER):
                detail = f"{name} is a {terrain}; a settlement stands on land or water."
                raise Problem(
                    Rule.WRONG_TERRAIN, detail, pointer=pointer, hex=name, terrain=terrain
                )
            if any(placed & ONLY[hex_] for placed in settlements):
                detail = f"{name} is listed twice; a hex holds one settlement."
                raise Problem(Rule.OCCUPIED, detail, pointer=pointer, hex=name)
            settlements[seat] |= ONLY[hex_]
    return settlements
