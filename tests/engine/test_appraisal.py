from collections import Counter

import pytest

from engine.bots.appraisal import Appraiser, find_claimable
from engine.bots.areas import add_settlement, lift_settlement
from engine.bots.outlook import EVEN_ODDS, Outlook, count_next_draw, count_unseen, look_out
from engine.bots.weights import TUNED
from engine.hexes import ONLY, split_areas, unpack
from engine.names import GOAL_CARDS, LAND, Goal
from engine.scoring import score_position
from engine.view import look
from tests.engine.helpers import finish_turn, first_game, play_at_random, stage, start

LAST_TURN, EARLY = Outlook(turns_left=0, answered=False), Outlook(turns_left=8, answered=True)


def appraise(position, goals, outlook):
    own = position.settlements[position.seat]
    appraiser = Appraiser(position, goals, outlook, TUNED)
    return appraiser.appraise(own, split_areas(own), find_claimable(position))


@pytest.mark.parametrize("goal", GOAL_CARDS)
def test_in_the_last_turn_a_layout_is_worth_its_gold_less_what_it_leaves_to_rivals(goal):
    for state in play_at_random(5, seats=3)[2][20::25]:
        position = state.position
        scores = list(score_position(position.board, [goal], position.settlements))
        gold = scores.pop(position.seat).gold
        if goal in (Goal.LORDS, Goal.SOVEREIGNS):
            gold -= sum(rival.lines[0].gold for rival in scores) / len(scores)

        assert appraise(position, [goal], LAST_TURN) == pytest.approx(gold)


@pytest.mark.parametrize(
    ("goal", "better", "worse"),
    [
        ("hermits", "G0  G.  G.  G.  D.  D.  D.", "G.  G.  G.  G0  D.  D.  D."),
        ("merchants", "K.  G0  G0  G.  K.", "K.  G0  G0  W.  K."),
        ("farmers", "G.  " * 9 + "G0  G0  G.", "G.  " * 8 + "G0  G0  G.  G."),
        ("lords", "G1  " + "G.  " * 8 + "G0  G0  G1", "G1  " + "G.  " * 7 + "G0  G0  G.  G1"),
    ],
    ids=["an untouched terrain", "a link within reach", "a foothold", "a contested sector"],
)
def test_early_on_a_promise_counts(goal, better, worse):
    worth = [appraise(stage(picture).position, [Goal(goal)], EARLY) for picture in (better, worse)]

    assert worth[0] > worth[1]


def test_a_tile_is_worth_more_the_more_turns_are_left():
    holding, lacking = (stage("L.  G0  G.", ready=ready).position for ready in ("A1", ""))
    lacking = lacking._replace(tiles=(holding.tiles[0]._replace(ready=0), lacking.tiles[1]))

    outlooks = [Outlook(turns_left, answered=True) for turns_left in (0, 2, 8)]
    worth = [appraise(holding, [], each) - appraise(lacking, [], each) for each in outlooks]

    assert 0 == worth[0] < worth[1] < worth[2]


def test_areas_kept_up_to_date_equal_areas_split_afresh():
    own = play_at_random(6)[2][-1].position.settlements[0]

    for hex_ in unpack(own):
        lifted = lift_settlement(split_areas(own), hex_)

        assert sorted(lifted) == sorted(split_areas(own ^ ONLY[hex_]))
        assert sorted(add_settlement(lifted, hex_)) == sorted(split_areas(own))


@pytest.mark.parametrize("number", range(4))
def test_no_turns_are_left_once_a_supply_is_empty(number):
    states = play_at_random(number)[2][:-1]
    left = [look_out(state.position, state.table.first_seat).turns_left for state in states]

    assert left[0] > 8
    assert {n for n, state in zip(left, states, strict=True) if state.position.last_round} == {0}


def test_counting_cards_gives_the_true_odds_all_through_a_game():
    state, reshuffles = start(first_game(seats=4)), 0

    while state.position.terrain:
        seat, deck = state.position.seat, state.deck
        hidden = [*deck.pile, *deck.hands[:seat], *deck.hands[seat + 1 :]]
        drawable = hidden if deck.pile else [*deck.discards, deck.hands[seat]]
        for count, cards in ((count_unseen, hidden), (count_next_draw, drawable)):
            held = Counter(card.terrain for card in cards)
            assert count(look(state, seat)) == {t: held[t] / len(cards) for t in LAND}
        reshuffles += not deck.pile
        state = finish_turn(state)

    assert reshuffles


def test_counting_survives_cards_that_do_not_add_up():
    view = look(start(first_game(cards="grass")), 0)

    assert count_next_draw(view._replace(discards=LAND[:1] * 9))["grass"] == 0
    assert count_next_draw(view._replace(discards=LAND * 5)) == EVEN_ODDS
