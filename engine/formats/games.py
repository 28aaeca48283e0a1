"""A game, its log and its score sheet as JSON. All that is shown of play comes from a `View`."""

from collections.abc import Iterable
from typing import Any

from engine import tiles
from engine.board import Board
from engine.formats.setups import describe_setup
from engine.formats.starts import describe_tiles
from engine.hexes import NAMES, ONLY, name_all, unpack
from engine.moves import spell_out
from engine.nomads.gold import count_paid, find_untaken
from engine.nomads.options import find_owed
from engine.scoring import Score
from engine.setup import Setup
from engine.state import Position
from engine.tables import get_bot
from engine.view import Event, View


def describe_game(view: View, setup: Setup, *, with_script: bool) -> dict[str, Any]:
    position, board = view.position, view.position.board
    return {
        "status": view.table.status,
        "end_reason": view.table.end_reason,
        "version": view.version,
        "my_seat": view.seat,
        "first_seat": view.table.first_seat,
        "rules_version": setup.rules_version,
        "scripted": setup.is_scripted,
        "setup": describe_setup(setup, with_script=with_script),
        "turn": _describe_turn(view) if position.terrain else None,
        "board": list(board.rows),
        "locations": [
            {"hex": NAMES[h], "tile": board.tile_at(h), "left": tiles.count_left(position, h)}
            for h in unpack(board.locations)
        ],
        **_describe_nomads(position),
        "seats": [_describe_seat(view, number) for number in range(setup.seats)],
        "legal": [
            {"type": kind, "tile": tile, "from": NAMES.get(origin or 0), "to": name_all(targets)}
            for kind, tile, origin, targets in spell_out(view.legal)
        ],
        "deck": {
            "left": view.pile_size,
            "discards": list(view.discards),
            "commitment": view.commitment,
            "seed": view.seed and view.seed.hex(),
        },
    }


def describe_entry(event: Event, board: Board) -> dict[str, Any]:
    """All of a log entry but when it was made and by whom, which the engine does not know."""
    entry = event.entry
    described = {
        "version": event.version,
        "type": entry.type,
        "seat": entry.seat,
        "tile": entry.tile,
        "from": NAMES.get(entry.origin or 0),
        "to": NAMES.get(entry.target or 0),
        "undoes": event.undoes,
        "bot": entry.bot,
        "reason": entry.reason,
        "cards_revealed": list(event.cards_revealed),
        "tiles_gained": describe_tiles(event.tiles_gained, board),
        "tiles_lost": describe_tiles(event.tiles_lost, board),
    }
    if event.gold_paid is not None:
        described["gold_paid"] = event.gold_paid
    if lost := event.rival_lost:
        described["rival_lost"] = {"seat": lost.seat, "tiles": describe_tiles(lost.tiles, board)}
    return described


def describe_result(scores: Iterable[Score]) -> dict[str, Any]:
    return {
        "seats": [
            {
                "seat": seat,
                "rank": rank,
                "gold": gold,
                "lines": [line._asdict() | {"hexes": name_all(line.hexes)} for line in lines],
            }
            for seat, rank, gold, lines in scores
        ]
    }


def _describe_seat(view: View, number: int) -> dict[str, Any]:
    position, seat, own = view.position, view.table.seats[number], view.position.tiles[number]
    return {
        "seat": number,
        "status": seat.status,
        "bot": get_bot(seat),
        "supply": position.count_supply(number),
        **({"gold_paid": count_paid(position, number)} if position.nomads else {}),
        "settlements": name_all(position.settlements[number]),
        "tiles": [
            {"tile": position.board.tile_at(h), "hex": NAMES[h], "state": tiles.get_state(own, h)}
            for h in unpack(own.held)
        ],
        "card": view.cards[number],
    }


def _describe_turn(view: View) -> dict[str, Any]:
    position, nomads = view.position, view.position.nomads
    turn: dict[str, Any] = {
        "number": view.turn.number,
        "seat": position.seat,
        "terrain": position.terrain,
        "builds_left": position.builds_left,
        "last_round": position.last_round,
        "deadline": None,
    }
    if nomads and nomads.under_way:
        is_owed = bool(find_owed(position))
        turn["under_way"] = {
            "tile": nomads.under_way,
            "steps_left": nomads.steps_left,
            "owed": is_owed,
        }
    return turn | {"outpost_waiting": nomads.has_outpost} if nomads else turn


def _describe_nomads(position: Position) -> dict[str, Any]:
    if position.nomads is None:
        return {}
    board, untaken = position.board, find_untaken(position)
    spaces = [
        {"hex": NAMES[space], "tile": board.tile_at(space) if untaken & ONLY[space] else None}
        for space in unpack(board.nomad_spaces)
    ]
    return {"walls": name_all(position.nomads.walls), "nomads": spaces}
