"""A game's life around its turns: sitting down, starting, leaving and ending."""

from engine.deck import draw, get_card
from engine.errors import Refusal, Rule
from engine.names import ENDED, EndReason, EntryType, SeatStatus, Status
from engine.state import Entry, Seat, State, Table, Turn, replace_at
from engine.turns import begin_turn, redraw, refuse_seat, require_turn

# Who plays for a seat whose player has left or run out of time.
STAND_IN = "easy"


def join(state: State, entry: Entry) -> State:
    _require_waiting(state)
    number, seat = _get_seat(state, entry)
    if seat.status is SeatStatus.SEATED:
        raise Refusal(Rule.GAME_FULL, f"Seat {number} is taken.")
    return _reseat(state, number, Seat(SeatStatus.SEATED, entry.bot))


def leave(state: State, entry: Entry) -> State:
    if state.table.status is not Status.WAITING:
        detail = "A seat can be left only while the game is waiting; resign from an active one."
        raise Refusal(Rule.GAME_NOT_ACTIVE, detail, status=state.table.status)
    number, seat = _get_seat(state, entry)
    if seat.status is SeatStatus.OPEN:
        raise Refusal(Rule.FORBIDDEN, f"Nobody has seat {number}.")
    return _reseat(state, number, Seat(SeatStatus.OPEN))


def start(state: State, entry: Entry) -> State:
    """Deal in playing order from the entry's seat, and turn its card up."""
    _require_waiting(state)
    first, _ = _get_seat(state, entry)
    if not is_full(state.table):
        raise Refusal(Rule.GAME_NOT_ACTIVE, "The game starts when every seat is taken.")
    deck = state.deck
    for offset in range(state.setup.seats):
        deck = draw(deck, (first + offset) % state.setup.seats)
    position = begin_turn(state.position, state.position.tiles, first, get_card(deck, first))
    deck, position = redraw(deck, position)
    return state._replace(
        table=state.table._replace(status=Status.ACTIVE, first_seat=first),
        deck=deck,
        turn=Turn(1, state.version + 1),
        position=position,
        version=state.version + 1,
    )


def resign(state: State, entry: Entry) -> State:
    _require_active(state)
    number, seat = _get_seat(state, entry)
    if seat.status is not SeatStatus.SEATED:
        raise Refusal(Rule.FORBIDDEN, f"Seat {number} has already left this game.")
    return _drop_out(state, number, SeatStatus.RESIGNED, EndReason.RESIGNED)


def time_out(state: State, entry: Entry) -> State:
    """A stand-in finishes the turn, unless this time-out is one too many."""
    number = require_turn(state, entry.seat)
    seat = state.table.seats[number]
    if get_bot(seat):
        raise Refusal(Rule.FORBIDDEN, "A bot has no clock.")
    timeouts = seat.timeouts_in_a_row + 1
    if timeouts >= state.setup.timeouts_to_forfeit:
        return _drop_out(state, number, SeatStatus.TIMED_OUT, EndReason.TIMED_OUT)
    return _reseat(state, number, seat._replace(stand_in=True, timeouts_in_a_row=timeouts))


def replace(state: State, entry: Entry) -> State:
    _require_active(state)
    number, seat = _get_seat(state, entry)
    if entry.bot is None:
        raise Refusal(Rule.MALFORMED, "Name the bot that takes the seat.")
    return _reseat(state, number, seat._replace(bot=entry.bot))


def change_clock(state: State, entry: Entry) -> State:
    """The engine has no clock, so this changes the version alone."""
    require_turn(state, entry.seat)
    return state._replace(version=state.version + 1)


def finish(state: State, entry: Entry) -> State:
    if state.table.status is not Status.SCORING:
        raise Refusal(Rule.FORBIDDEN, "A game finishes only after its last turn.")
    return _stop(state, state.table._replace(status=Status.FINISHED))


def abort(state: State, entry: Entry) -> State:
    status = state.table.status
    if status in ENDED:
        raise Refusal(Rule.GAME_NOT_ACTIVE, f"The game is already {status}.", status=status)
    if entry.reason not in (None, EndReason.EXPIRED, EndReason.ABANDONED):
        raise Refusal(Rule.MALFORMED, f"A game is not aborted for being {entry.reason}.")
    reason = entry.reason or EndReason.ABORTED
    return _stop(state, state.table._replace(status=Status.ABORTED, end_reason=reason))


def list_stand_ins(table: Table) -> list[Entry]:
    """If play goes on after a seat has left, a bot must take it."""
    return [
        Entry(EntryType.REPLACED, number, bot=STAND_IN)
        for number, seat in enumerate(table.seats)
        if table.status is Status.ACTIVE and seat.status is not SeatStatus.SEATED and not seat.bot
    ]


def is_full(table: Table) -> bool:
    return all(seat.status is SeatStatus.SEATED for seat in table.seats)


def get_bot(seat: Seat) -> str | None:
    """The bot that plays the seat just now, if one does."""
    return seat.bot or (STAND_IN if seat.stand_in else None)


def _drop_out(state: State, number: int, status: SeatStatus, reason: EndReason) -> State:
    """Play goes on only if two seats remain, one of them human."""
    seats = replace_at(state.table.seats, number, state.table.seats[number]._replace(status=status))
    table = state.table._replace(seats=seats, leavers=(*state.table.leavers, number))
    remaining = [seat for seat in seats if seat.status is SeatStatus.SEATED]
    if len(remaining) >= 2 and any(seat.bot is None for seat in remaining):
        return state._replace(table=table, version=state.version + 1)
    return _stop(state, table._replace(status=Status.SCORING, end_reason=reason))


def _stop(state: State, table: Table) -> State:
    position = state.position._replace(terrain=None)
    return state._replace(table=table, position=position, version=state.version + 1, undo_to=None)


def _reseat(state: State, number: int, seat: Seat) -> State:
    table = state.table._replace(seats=replace_at(state.table.seats, number, seat))
    return state._replace(table=table, version=state.version + 1)


def _get_seat(state: State, entry: Entry) -> tuple[int, Seat]:
    if entry.seat is None or not 0 <= entry.seat < state.setup.seats:
        raise Refusal(Rule.MALFORMED, f"Name a seat from 0 to {state.setup.seats - 1}.")
    return entry.seat, state.table.seats[entry.seat]


def _require_waiting(state: State) -> None:
    status = state.table.status
    if status is Status.ABORTED:
        raise Refusal(Rule.GAME_NOT_ACTIVE, "The game was aborted.", status=status)
    if status is not Status.WAITING:
        raise Refusal(Rule.GAME_FULL, "The game has already started.", status=status)


def _require_active(state: State) -> None:
    if state.table.status is not Status.ACTIVE:
        raise refuse_seat(state)
