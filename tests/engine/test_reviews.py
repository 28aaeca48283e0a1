import pickle

import pytest

from engine.bots.coach import Review, review, suggest
from engine.game import apply, replay, to_entry
from engine.names import EntryType
from engine.scoring import score_game
from engine.state import Entry
from engine.view import look
from tests.engine.helpers import END_TURN, UNDO, act, build, first_game, opening, play_at_random

SETUP = first_game(cards="grass desert canyon flower")


def hurry():
    return True


def write_log(*steps, setup=SETUP):
    """A log from actions of the seat to move, and from entries as they are."""
    log = opening(setup)
    for step in steps:
        is_entry = isinstance(step, Entry)
        log.append(step if is_entry else to_entry(replay(setup, log).position.seat, step))
    return log


def resign(seat):
    return Entry(EntryType.RESIGNED, seat)


@pytest.fixture(scope="module")
def best():
    return suggest(look(replay(SETUP, opening(SETUP)), 0)).actions


@pytest.mark.parametrize(("number", "seats", "lopsided"), [(1, 2, False), (2, 5, True)])
def test_a_review_retells_a_game_with_undos_and_redraws(number, seats, lopsided):
    setup, log, states = play_at_random(number, seats, lopsided=lopsided)

    reviewed = review(setup, log, hurry)

    assert pickle.loads(pickle.dumps(reviewed)) == reviewed
    assert [turn.number for turn in reviewed.turns] == list(range(1, states[-1].turn.number + 1))
    assert EntryType.UNDO in {entry.type for entry in log}
    began = {state.version: state for state in states}
    state = states[0]
    for turn in reviewed.turns:
        assert began[turn.began_at_version].position == state.position
        assert (turn.seat, turn.card) == (state.position.seat, state.position.terrain)
        assert turn.gold_lost == round(abs(turn.gold_lost), 1)
        assert (turn.gold_lost == 0) == (turn.preferred == turn.played)
        assert UNDO not in turn.played
        imagined = state
        for action in turn.preferred:
            imagined = act(imagined, action)
        for action in turn.played:
            state = act(state, action)
        assert turn.gold == tuple(score.gold for score in score_game(state))
    for seat, numbers in enumerate(reviewed.costliest):
        losses = sorted(turn.gold_lost for turn in reviewed.turns if turn.seat == seat)
        assert [reviewed.turns[n - 1].gold_lost for n in numbers] == losses[:-4:-1]


def test_following_the_hints_loses_nothing():
    log = opening(SETUP)
    state = replay(SETUP, log)
    while state.turn.number < 5:
        seat = state.position.seat
        for action in suggest(look(state, seat)).actions:
            log.append(to_entry(seat, action))
            state = apply(state, log[-1])

    reviewed = review(SETUP, [*log, resign(0)])

    assert [turn.gold_lost for turn in reviewed.turns] == [0] * 5
    assert reviewed.costliest == ((), ())


def test_a_poor_turn_loses_gold_to_the_hint(best):
    poor = build("J10"), build("J11"), build("K10"), END_TURN

    reviewed = review(SETUP, write_log(*poor, resign(1)))

    turn = reviewed.turns[0]
    assert (turn.played, turn.preferred) == (poor, best)
    assert turn.gold_lost > 0
    assert reviewed.costliest == ((1,), ())


def test_a_verdict_does_not_depend_on_cards_that_were_hidden():
    poor = build("J10"), build("J11"), build("K10"), END_TURN
    other = first_game(cards="grass forest forest grass", seed=bytes([1]) * 32)

    first, second = (review(s, write_log(*poor, setup=s)).turns[0] for s in (SETUP, other))

    assert first == second


def test_an_undone_mistake_costs_nothing(best):
    turn = review(SETUP, write_log(build("J10"), UNDO, *best, resign(1))).turns[0]

    assert (turn.played, turn.gold_lost) == (best, 0)


def test_a_turn_cut_short_is_charged_only_for_what_was_played(best):
    untouched, spoiled = (
        review(SETUP, write_log(*actions, resign(1))).turns for actions in ([], [build("J10")])
    )

    assert [(t.played, t.preferred, t.gold_lost) for t in untouched] == [((), best, 0)]
    assert spoiled[0].played == (build("J10"),)
    assert spoiled[0].gold_lost > 0


def test_a_turn_goes_on_through_a_time_out_and_a_rivals_resignation(best):
    setup = first_game(seats=3, cards="grass")
    steps = best[0], Entry(EntryType.TIMED_OUT, 0), resign(2), *best[1:], resign(1)

    reviewed = review(setup, write_log(*steps, setup=setup), hurry)

    assert [(turn.seat, turn.played) for turn in reviewed.turns] == [(0, best), (1, ())]


def test_a_game_that_never_started_has_no_turns():
    assert review(SETUP, [Entry(EntryType.ABORTED)]) == Review((), ((), ()))
