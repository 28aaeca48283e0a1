"""The terrain cards: the pile, the discards and the card in each seat's hand."""

from typing import NamedTuple

from engine.chance import shuffle
from engine.names import LAND, Terrain


class Card(NamedTuple):
    terrain: Terrain
    # A scripted card is no part of the 25, so it vanishes once it is played.
    scripted: bool


class Deck(NamedTuple):
    """Secret as a whole: `engine.view` picks out what may be shown."""

    seed: bytes
    shuffles: int
    pile: tuple[Card, ...]
    discards: tuple[Card, ...]
    removed: tuple[Card, ...]
    hands: tuple[Card | None, ...]
    # The cards that had no room just before the one now face up, oldest first.
    passed_over: tuple[Terrain, ...]


_PRINTED = tuple(Card(terrain, scripted=False) for terrain in LAND for _ in range(5))
_SCRIPTED = {terrain: Card(terrain, scripted=True) for terrain in LAND}


def shuffle_deck(seed: bytes, script: tuple[Terrain, ...], seats: int) -> Deck:
    scripted = tuple(_SCRIPTED[terrain] for terrain in script)
    return Deck(seed, 1, scripted + shuffle(seed, "deck:0", _PRINTED), (), (), (None,) * seats, ())


def draw(deck: Deck, seat: int, *, no_room: bool = False) -> Deck:
    """Give the seat a new card. Its old one is discarded, or leaves the game if it had no room."""
    seed, shuffles, pile, discards, removed, hands, passed_over = deck
    old = hands[seat]
    passed_over = (*passed_over, old.terrain) if old and no_room else ()
    if old and not old.scripted:
        if no_room:
            removed += (old,)
        else:
            discards += (old,)
    if not pile:
        pile = shuffle(seed, f"deck:{shuffles}", discards or removed)
        shuffles, discards, removed = shuffles + 1, (), removed if discards else ()
    drawn = list(hands)
    drawn[seat] = pile[0]
    # At half the cost of `Deck(...)`, since every turn of a replay comes through here.
    fields = (seed, shuffles, pile[1:], discards, removed, tuple(drawn), passed_over)
    return tuple.__new__(Deck, fields)


def get_card(deck: Deck, seat: int) -> Terrain | None:
    card = deck.hands[seat]
    return card.terrain if card else None
