from collections import Counter
from itertools import chain

import pytest

from engine.game import replay, to_entry
from engine.hexes import NAMES, name_all
from engine.names import EntryType
from engine.state import Entry
from engine.view import look, narrate
from tests.engine.helpers import END_TURN, UNDO, build, first_game, opening, play_at_random, start


def test_a_card_shows_to_its_owner_and_during_its_turn():
    state = start(first_game(3, "grass desert canyon"))

    assert look(state, None).cards == look(state, 0).cards == ("grass", None, None)
    assert look(state, 2).cards == ("grass", None, "canyon")


def test_the_seed_shows_only_once_the_game_has_ended():
    setup = first_game(seed=b"s" * 32)
    log = [*opening(setup), Entry(EntryType.RESIGNED, 0), Entry(EntryType.FINISHED)]

    seeds = [look(replay(setup, log[:version]), 0).seed for version in range(len(log) + 1)]

    assert seeds == [None] * len(log) + [b"s" * 32]


def test_an_event_tells_enough_to_animate_it():
    setup = first_game(cards="canyon desert")
    actions = [build("C6"), UNDO, build("C6"), build("B6"), build("D7"), END_TURN]

    events = list(narrate(setup, opening(setup) + [to_entry(0, a) for a in actions]))
    started, built, undone, *_, ended = events[2:]

    assert (started.cards_revealed, ended.cards_revealed) == (("canyon",), ("desert",))
    assert name_all(built.tiles_gained) == name_all(undone.tiles_lost) == ["C7"]
    assert (undone.undoes, NAMES[undone.entry.origin], undone.entry.target) == (4, "C6", None)


@pytest.mark.parametrize("number", [3, 7, 11])
def test_the_log_reveals_each_drawn_card_once_redraws_included(number):
    setup, log, states = play_at_random(number, seats=5, lopsided=True)
    deck = states[-1].deck
    drawn = setup.cards[: len(setup.cards) - sum(card.scripted for card in deck.pile)]

    revealed = [event.cards_revealed for event in narrate(setup, log)]

    assert max(map(len, revealed)) > 1
    assert Counter(chain(*revealed)) + Counter(card.terrain for card in deck.hands) == Counter(
        drawn
    )
