"""A game is a fold of its log: `replay(setup, log)` gives the state."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from engine import tables, turns
from engine.deck import shuffle_deck
from engine.errors import BrokenLog, Refusal, Rule
from engine.hexes import EVERYWHERE, NOWHERE
from engine.moves import list_options
from engine.names import ActionType, EntryType, Expansion, SeatStatus, Status
from engine.setup import Setup, Start, set_up_board
from engine.state import (
    Action,
    Entry,
    Nomads,
    Option,
    Position,
    Seat,
    State,
    Table,
    Tiles,
    Turn,
    pack,
)

_STEPS: dict[EntryType, Callable[[State, Entry], State]] = {
    EntryType.BUILD: turns.build_or_move,
    EntryType.MOVE: turns.build_or_move,
    EntryType.WALL: turns.act_otherwise,
    EntryType.REMOVE: turns.act_otherwise,
    EntryType.USE: turns.act_otherwise,
    EntryType.END_TURN: turns.end_turn,
    EntryType.UNDO: turns.undo,
    EntryType.JOINED: tables.join,
    EntryType.LEFT: tables.leave,
    EntryType.STARTED: tables.start,
    EntryType.TIMED_OUT: tables.time_out,
    EntryType.RESIGNED: tables.resign,
    EntryType.REPLACED: tables.replace,
    EntryType.CLOCK_EXTENDED: tables.change_clock,
    EntryType.CLOCK_PAUSED: tables.change_clock,
    EntryType.FINISHED: tables.finish,
    EntryType.ABORTED: tables.abort,
}
_ENTRY_TYPES = {kind: EntryType(kind) for kind in ActionType}
_UNDO: Option = (ActionType.UNDO, None, NOWHERE, NOWHERE)


def begin(setup: Setup) -> State:
    """The game at version 0: an empty board, and nobody seated. Raises `UnknownRules`."""
    count = setup.seats
    seats = [
        Seat(SeatStatus.INVITED if n in setup.invited else SeatStatus.OPEN) for n in range(count)
    ]
    board, start = set_up_board(setup), setup.start or (Start(),) * count
    return State(
        setup=setup,
        table=Table(Status.WAITING, tuple(seats)),
        deck=shuffle_deck(setup.seed, setup.cards, count),
        turn=Turn(0, 0),
        position=Position(
            board=board,
            settlements=tuple(seat.settlements for seat in start),
            tiles=tuple(Tiles(ever_taken=seat.tiles, ready=seat.tiles) for seat in start),
            free=EVERYWHERE ^ sum(seat.settlements for seat in start),
            seat=0,
            terrain=None,
            built=0,
            builds_left=0,
            adjacent=NOWHERE,
            nomads=Nomads(setup.goals) if Expansion.NOMADS in setup.expansions else None,
        ),
        version=0,
        undo_to=None,
    )


def apply(state: State, entry: Entry) -> State:
    """The state after one more entry. Raises `Refusal` if the rules forbid it."""
    return _STEPS[entry.type](state, entry)


def replay(setup: Setup, log: Iterable[Entry]) -> State:
    """The state after the whole log, with every entry validated. Raises `BrokenLog`."""
    state = begin(setup)
    try:
        for entry in log:
            state = _STEPS[entry.type](state, entry)
    except Refusal as refusal:
        raise BrokenLog(state.version + 1, refusal) from refusal
    return state


def start_game(setup: Setup) -> State:
    """The game with every seat taken and seat 0 to move, for play that keeps no log."""
    joins = [Entry(EntryType.JOINED, seat) for seat in range(setup.seats)]
    return replay(setup, [*joins, Entry(EntryType.STARTED, 0)])


def list_legal(state: State, seat: int, *, undo_limit: int | None = None) -> list[Option]:
    """All that the seat may do now."""
    position = state.position
    if position.terrain is None or seat != position.seat:
        return []
    options = list_options(position)
    if state.undo_to and _may_undo(state, seat, undo_limit):
        options.append(_UNDO)
    return options


def play(
    state: State, seat: int, actions: Sequence[Action], *, undo_limit: int | None = None
) -> State:
    """The state after a batch of actions."""
    steps = list(play_each(state, seat, actions, undo_limit=undo_limit))
    return steps[-1][1] if steps else state


def play_each(
    state: State, seat: int, actions: Sequence[Action], *, undo_limit: int | None = None
) -> Iterator[tuple[Entry, State]]:
    """Each action's entry with the state after it. A `Refusal` says which action is at fault.

    The undo limit is checked here and not in the fold, so changing it breaks no stored game.
    """
    for index, action in enumerate(actions):
        entry = to_entry(seat, action)
        try:
            after = apply(state, entry)
            if entry.type is EntryType.UNDO and not _may_undo(state, seat, undo_limit):
                detail = f"You have used all {undo_limit} undos of this game."
                raise Refusal(Rule.UNDO_LIMIT, detail, limit=undo_limit)
            if after.deck is not state.deck and index < len(actions) - 1:
                detail = "This action draws a card, so it must be the last of its request."
                raise Refusal(Rule.CARD_DRAWN, detail)
        except Refusal as refusal:
            refusal.action = index
            raise
        yield entry, after
        state = after


def preview(
    state: State, seat: int, actions: Sequence[Action], *, undo_limit: int | None = None
) -> State:
    """The state after the actions, stopping short of any card that they would draw or turn up."""
    after = play(state, seat, actions, undo_limit=undo_limit)
    if after.deck is state.deck:
        return after
    deck = state.deck
    if actions[-1].type is ActionType.END_TURN:
        deck = deck._replace(hands=(None,) * state.setup.seats)
    return after._replace(deck=deck, position=after.position._replace(terrain=None))


def to_entry(seat: int, action: Action) -> Entry:
    kind, tile, origin, target = action
    return pack(Entry, (_ENTRY_TYPES[kind], seat, tile, origin, target, None, None))


def _may_undo(state: State, seat: int, limit: int | None) -> bool:
    return limit is None or state.table.seats[seat].undos < limit
