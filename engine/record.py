"""Reading the whole deal out of a log, for games that have ended."""

from collections.abc import Sequence

from engine.deck import get_card
from engine.game import apply, begin
from engine.names import EntryType, Terrain
from engine.setup import Setup
from engine.state import Entry


def list_draws(setup: Setup, log: Sequence[Entry]) -> list[Terrain]:
    """Every card that was drawn, in order, whether or not it was ever turned up."""
    draws: list[Terrain | None] = []
    state = begin(setup)
    for entry in log:
        before, state = state, apply(state, entry)
        deck, seat = state.deck, entry.seat or 0
        if entry.type is EntryType.STARTED:
            draws.append(deck.passed_over[0] if deck.passed_over else get_card(deck, seat))
            draws += [get_card(deck, (seat + n) % setup.seats) for n in range(1, setup.seats)]
        elif entry.type is EntryType.END_TURN:
            draws.append(get_card(deck, seat))
        if deck is not before.deck and deck.passed_over:
            draws += [*deck.passed_over[1:], state.position.terrain]
    return [card for card in draws if card]
