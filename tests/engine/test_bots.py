from random import Random

import pytest

from engine.bots import BOTS, BotLevel, finish_turn
from engine.deck import shuffle_deck
from engine.game import apply
from engine.moves import expand
from engine.scoring import score_game
from engine.view import look
from tests.engine.helpers import act, play_at_random


@pytest.mark.parametrize("level", BotLevel)
@pytest.mark.parametrize("seats", [2, 5])
def test_a_bot_plays_a_whole_game_without_undoing(level, seats):
    state, kinds = play_at_random(seats, seats)[2][0], set()

    while state.position.terrain:
        for entry in finish_turn(state, level, Random(state.version)):
            state = apply(state, entry)
            kinds.add(entry.type)

    assert state.table.end_reason == "completed"
    assert "undo" not in kinds


@pytest.mark.parametrize("number", range(6))
def test_easy_takes_the_action_that_most_raises_its_gold(number):
    for state in play_at_random(number)[2][:-1:15]:
        seat = state.position.seat
        view = look(state, seat, undo_limit=0)
        actions = [action for option in view.legal for action in expand(option)]
        gold = {action: score_game(act(state, action))[seat].gold for action in actions}

        assert gold[BOTS[BotLevel.EASY](view, Random(1))] == max(gold.values())


@pytest.mark.parametrize("level", BotLevel)
def test_a_choice_never_depends_on_hidden_cards_or_the_seed(level):
    for state in play_at_random(2, seats=3)[2][:-1:20]:
        deck, other = state.deck, shuffle_deck(b"another seed", (), 3)
        hands = [
            card if n == state.position.seat else other.pile[n] for n, card in enumerate(deck.hands)
        ]
        twin = state._replace(
            setup=state.setup._replace(seed=other.seed),
            deck=deck._replace(seed=other.seed, pile=deck.pile[::-1], hands=tuple(hands)),
        )

        assert finish_turn(twin, level, Random(1)) == finish_turn(state, level, Random(1))
