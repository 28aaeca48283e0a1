"""The four actions of a turn, and the cards that they draw."""

from engine import tiles
from engine.deck import Deck, draw, get_card
from engine.errors import Refusal, Rule
from engine.moves import place
from engine.names import EndReason, EntryType, Status
from engine.state import Entry, Position, State, Table, Turn, replace_at

_MOVE = EntryType.MOVE


def build_or_move(state: State, entry: Entry) -> State:
    setup, table, deck, turn, position, version, _ = state
    kind, seat, tile, origin, target, _ = entry
    if seat != position.seat or position.terrain is None:
        raise refuse_seat(state)
    if target is None or (kind is _MOVE) != (origin is not None):
        raise Refusal(Rule.MALFORMED, "A build names one hex, and a move names two.")
    position = place(position, tile, origin, target)
    if _lacks_room(position):
        deck, position = _redraw(deck._replace(passed_over=()), position)
        return State(setup, table, deck, turn, position, version + 1, None)
    return State(setup, table, deck, turn, position, version + 1, state)


def undo(state: State, entry: Entry) -> State:
    seat = require_turn(state, entry.seat)
    earlier = state.undo_to
    if earlier is None:
        detail = (
            "Only a build or move of this turn can be undone, and none from before a drawn card."
        )
        raise Refusal(Rule.NOTHING_TO_UNDO, detail)
    seats = state.table.seats
    counted = seats[seat]._replace(undos=seats[seat].undos + 1)
    table = state.table._replace(seats=replace_at(seats, seat, counted))
    return earlier._replace(table=table, version=state.version + 1)


def end_turn(state: State, entry: Entry) -> State:
    setup, table, deck, turn, position, version, _ = state
    seat = require_turn(state, entry.seat)
    if position.owes_build:
        left = position.builds_left
        detail = f"Build {left} more on {position.terrain} before you end the turn."
        raise Refusal(Rule.BUILDS_LEFT, detail, builds_left=left, terrain=position.terrain)
    board, settlements, all_tiles, free, _, _, _ = position
    all_tiles = replace_at(all_tiles, seat, tiles.refresh(all_tiles[seat]))
    if table.seats[seat].timeouts_in_a_row:
        table = _settle_timeouts(table, seat)
    deck = draw(deck, seat)
    seat = (seat + 1) % setup.seats
    if seat == table.first_seat and position.last_round:
        table = table._replace(status=Status.SCORING, end_reason=EndReason.COMPLETED)
        position = Position(board, settlements, all_tiles, free, seat, None, 0)
        return State(setup, table, deck, turn, position, version + 1, None)
    position = Position(board, settlements, all_tiles, free, seat, get_card(deck, seat), 0)
    if _lacks_room(position):
        deck, position = _redraw(deck, position)
    return State(
        setup, table, deck, Turn(turn.number + 1, version + 1), position, version + 1, None
    )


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


def _lacks_room(position: Position) -> bool:
    return not position.board.hexes_of[position.terrain] & position.free and position.owes_build


def _redraw(deck: Deck, position: Position) -> tuple[Deck, Position]:
    # This ends: land outnumbers settlements, and rivals hold at most 4 of a terrain's 5 cards.
    while _lacks_room(position):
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
