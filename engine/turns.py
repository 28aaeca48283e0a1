"""The actions of a turn, and the cards that they draw."""

from engine import tiles
from engine.deck import Deck, draw, get_card
from engine.errors import Refusal, Rule
from engine.hexes import around
from engine.moves import build, use_tile
from engine.names import ActionType, EndReason, EntryType, Status, Terrain
from engine.nomads.actions import act, forget_turn
from engine.nomads.options import find_owed
from engine.nomads.refusals import refuse_to_interrupt
from engine.state import (
    BUILDS_PER_TURN,
    Action,
    Entry,
    Position,
    State,
    Table,
    Tiles,
    Turn,
    pack,
    replace_at,
)
from engine.targets import find_builds

_MOVE = EntryType.MOVE


def build_or_move(state: State, entry: Entry) -> State:
    setup, table, deck, turn, position, version, _ = state
    kind, seat, tile, origin, target, _, _ = entry
    if seat != position.seat or position.terrain is None:
        raise refuse_seat(state)
    if target is None or (kind is _MOVE) != (origin is not None) or (origin and not tile):
        raise Refusal(Rule.MALFORMED, "A build names one hex, and a move names a tile and two.")
    position = use_tile(position, tile, origin, target) if tile else build(position, target)
    if position.builds_left and not position.board.hexes_of[position.terrain] & position.free:
        deck, position = redraw(deck._replace(passed_over=()), position)
        return State(setup, table, deck, turn, position, version + 1, None)
    return pack(State, (setup, table, deck, turn, position, version + 1, state))


def act_otherwise(state: State, entry: Entry) -> State:
    """Put up a wall, remove a settlement or use an Outpost."""
    require_turn(state, entry.seat)
    if not (state.position.nomads and entry.tile):
        raise Refusal(Rule.MALFORMED, f"An action of type {entry.type} needs an expansion's tile.")
    position = act(state.position, Action(ActionType(entry.type), *entry[2:5]))
    after = state._replace(position=position, version=state.version + 1, undo_to=state)
    if position.builds_left and not find_builds(position):
        deck, position = redraw(state.deck._replace(passed_over=()), position)
        return after._replace(deck=deck, position=position, undo_to=None)
    return after


def undo(state: State, entry: Entry) -> State:
    seat = require_turn(state, entry.seat)
    earlier = state.undo_to
    if earlier is None:
        detail = "Only an action of this turn can be undone, and none from before a drawn card."
        raise Refusal(Rule.NOTHING_TO_UNDO, detail)
    seats = state.table.seats
    counted = seats[seat]._replace(undos=seats[seat].undos + 1)
    table = state.table._replace(seats=replace_at(seats, seat, counted))
    return earlier._replace(table=table, version=state.version + 1)


def end_turn(state: State, entry: Entry) -> State:
    setup, table, deck, turn, position, version, _ = state
    seat = require_turn(state, entry.seat)
    if position.nomads and (owed := find_owed(position)):
        raise refuse_to_interrupt(position, owed)
    if left := position.builds_left:
        detail = f"Build {left} more on {position.terrain} before you end the turn."
        raise Refusal(Rule.BUILDS_LEFT, detail, builds_left=left, terrain=position.terrain)
    all_tiles = position.tiles
    if position.nomads:
        all_tiles = replace_at(all_tiles, seat, tiles.expire(all_tiles[seat], position.board))
    if all_tiles[seat].new or all_tiles[seat].used:
        all_tiles = replace_at(all_tiles, seat, tiles.refresh(all_tiles[seat]))
    if table.seats[seat].timeouts_in_a_row:
        table = _settle_timeouts(table, seat)
    deck = draw(deck, seat)
    seat = (seat + 1) % setup.seats
    if (seat == table.first_seat and position.last_round) or turn.number == setup.last_turn:
        table = table._replace(status=Status.SCORING, end_reason=EndReason.COMPLETED)
        position = position._replace(tiles=all_tiles, terrain=None)
        return State(setup, table, deck, turn, position, version + 1, None)
    position = begin_turn(position, all_tiles, seat, get_card(deck, seat))
    if not position.board.hexes_of[position.terrain] & position.free:
        deck, position = redraw(deck, position)
    turn = pack(Turn, (turn.number + 1, version + 1))
    return pack(State, (setup, table, deck, turn, position, version + 1, None))


def begin_turn(
    position: Position, all_tiles: tuple[Tiles, ...], seat: int, terrain: Terrain | None
) -> Position:
    board, settlements, free = position.board, position.settlements, position.free
    own = settlements[seat]
    builds = min(BUILDS_PER_TURN, board.pieces[seat] - own.bit_count())
    nomads = position.nomads and forget_turn(position.nomads)
    fields = (board, settlements, all_tiles, free, seat, terrain, 0, builds, around(own), nomads)
    return pack(Position, fields)


def pass_turn(position: Position, seat: int, terrain: Terrain | None) -> Position:
    """For looking ahead: the position if this turn ended, and that seat began one on this card."""
    ended = tiles.refresh(tiles.expire(position.tiles[position.seat], position.board))
    return begin_turn(position, replace_at(position.tiles, position.seat, ended), seat, terrain)


def require_turn(state: State, seat: int | None) -> int:
    position = state.position
    if seat != position.seat or position.terrain is None:
        raise refuse_seat(state)
    return position.seat


def refuse_seat(state: State) -> Refusal:
    status, to_move = state.table.status, state.position.seat
    if status is not Status.ACTIVE:
        detail = f"The game's status is {status}; this needs an active game."
        return Refusal(Rule.GAME_NOT_ACTIVE, detail, status=status)
    return Refusal(
        Rule.NOT_YOUR_TURN, f"Seat {to_move} is to move; wait for your turn.", seat=to_move
    )


def redraw(deck: Deck, position: Position) -> tuple[Deck, Position]:
    # This ends: land outnumbers pieces, and rivals hold at most 4 of a terrain's 5 cards.
    while not find_builds(position):
        deck = draw(deck, position.seat, no_room=True)
        position = position._replace(terrain=get_card(deck, position.seat))
    return deck, position


def _settle_timeouts(table: Table, seat: int) -> Table:
    """A stand-in leaves when its turn ends; a turn that the player ends breaks the run."""
    sitter = table.seats[seat]
    sitter = (
        sitter._replace(stand_in=False) if sitter.stand_in else sitter._replace(timeouts_in_a_row=0)
    )
    return table._replace(seats=replace_at(table.seats, seat, sitter))
