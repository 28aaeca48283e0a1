"""What one viewer may know. Secrets stay out because only what is listed here gets in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.chance import commit_to
from engine.deck import get_card
from engine.game import apply, begin, list_legal
from engine.hexes import NOWHERE, Hexes
from engine.names import ENDED, EntryType, Goal, Terrain
from engine.nomads.gold import count_paid
from engine.setup import Setup
from engine.state import Entry, Option, Position, State, Table, Turn


class View(NamedTuple):
    seat: int | None
    version: int
    goals: tuple[Goal, ...]
    table: Table
    turn: Turn
    position: Position
    legal: tuple[Option, ...]
    cards: tuple[Terrain | None, ...]
    pile_size: int
    discards: tuple[Terrain, ...]
    removed: tuple[Terrain, ...]
    commitment: str
    seed: bytes | None
    # The number of the turn after which a scenario is scored.
    last_turn: int | None = None


class Loss(NamedTuple):
    """What a Sword took from a rival, besides the settlement."""

    seat: int
    tiles: Hexes


class Event(NamedTuple):
    """A log entry with what came of it. It is the same for every viewer."""

    version: int
    # For an undo, the hexes are those of the settlement's way back.
    entry: Entry
    undoes: int | None
    cards_revealed: tuple[Terrain, ...]
    tiles_gained: Hexes
    tiles_lost: Hexes
    # None without Nomads. An undo takes gold back.
    gold_paid: int | None = None
    rival_lost: Loss | None = None


def look(state: State, seat: int | None, *, undo_limit: int | None = None) -> View:
    """The game as a seat sees it, or as a spectator does if `seat` is None."""
    setup, deck, position = state.setup, state.deck, state.position
    face_up = position.seat if position.terrain else None
    return View(
        seat=seat,
        version=state.version,
        goals=setup.goals,
        table=state.table,
        turn=state.turn,
        position=position,
        legal=() if seat is None else tuple(list_legal(state, seat, undo_limit=undo_limit)),
        cards=tuple(
            get_card(deck, n) if n in (seat, face_up) else None for n in range(setup.seats)
        ),
        pile_size=sum(not card.scripted for card in deck.pile),
        discards=tuple(card.terrain for card in deck.discards),
        removed=tuple(card.terrain for card in deck.removed),
        commitment=commit_to(setup.seed),
        seed=setup.seed if state.table.status in ENDED else None,
        last_turn=setup.last_turn,
    )


def narrate(setup: Setup, log: Sequence[Entry]) -> Iterator[Event]:
    """Replay the log, and tell what each entry did."""
    before = begin(setup)
    for entry in log:
        after = apply(before, entry)
        yield tell(log, before, after)
        before = after


def tell(log: Sequence[Entry], before: State, after: State) -> Event:
    """What one entry of the log did, given the states on either side of it."""
    entry = told = log[before.version]
    undoes = None
    if entry.type is EntryType.UNDO and before.undo_to:
        undoes = before.undo_to.version + 1
        undone = log[undoes - 1]
        told = entry._replace(tile=undone.tile, origin=undone.target, target=undone.origin)
        if undone.type is EntryType.REMOVE:
            told = told._replace(origin=None, target=undone.target)
    had, has = _get_held(before, entry.seat), _get_held(after, entry.seat)
    event = Event(
        after.version, told, undoes, _list_revealed(before, after), has & ~had, had & ~has
    )
    return _tell_of_nomads(event, before, after) if after.position.nomads else event


def _tell_of_nomads(event: Event, before: State, after: State) -> Event:
    seat, lost = event.entry.seat or 0, None
    for rival, own in enumerate(before.position.settlements):
        if rival != seat and own & ~after.position.settlements[rival]:
            lost = Loss(rival, _get_held(before, rival) & ~_get_held(after, rival))
    paid = count_paid(after.position, seat) - count_paid(before.position, seat)
    return event._replace(gold_paid=paid, rival_lost=lost)


def _get_held(state: State, seat: int | None) -> Hexes:
    return NOWHERE if seat is None else state.position.tiles[seat].held


def _list_revealed(before: State, after: State) -> tuple[Terrain, ...]:
    if after.deck is before.deck or after.position.terrain is None:
        return ()
    cards = (*after.deck.passed_over, after.position.terrain)
    # In the middle of a turn, the first card that had no room was face up already.
    return cards[1:] if after.turn == before.turn else cards
