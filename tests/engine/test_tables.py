import pytest

from engine.errors import BrokenLog, UnknownRules
from engine.game import apply, replay
from engine.names import EntryType
from engine.state import Entry
from engine.tables import get_bot
from tests.engine.helpers import finish_turn, first_game, opening, start


def entry(kind, seat=None, **fields):
    return Entry(EntryType(kind), seat, **fields)


def test_seats_fill_and_empty_while_the_game_waits():
    log = [entry("joined", 0), entry("joined", 2, bot="easy"), entry("left", 0)]

    table = replay(first_game(3, invited=(1,)), log).table

    assert table.status == "waiting"
    assert [seat.status for seat in table.seats] == ["open", "invited", "seated"]


@pytest.mark.parametrize(
    "log",
    [
        [entry("joined", 0), entry("joined", 0)],
        [entry("joined", 2)],
        [entry("joined", 0), entry("started", 0)],
        [entry("left", 0)],
        [entry("end_turn", 0)],
        [entry("resigned", 0)],
        [entry("aborted"), entry("joined", 0)],
        [entry("aborted"), entry("aborted")],
        [*opening(first_game()), entry("left", 0)],
        [*opening(first_game()), entry("finished")],
        [*opening(first_game()), entry("timed_out", 1)],
        [*opening(first_game()), entry("build", 0)],
        [*opening(first_game()), entry("replaced", 0)],
    ],
)
def test_replay_names_the_first_entry_that_cannot_have_happened(log):
    with pytest.raises(BrokenLog) as caught:
        replay(first_game(), log)

    assert caught.value.version == len(log)


def test_a_game_of_unknown_rules_is_not_replayed_by_other_rules():
    with pytest.raises(UnknownRules):
        replay(first_game(rules_version=99), [])


@pytest.mark.parametrize(
    ("seats", "bots", "status"), [(2, (), "scoring"), (3, (1, 2), "scoring"), (3, (2,), "active")]
)
def test_play_goes_on_after_a_resignation_only_with_two_seats_and_a_human(seats, bots, status):
    state = apply(start(first_game(seats), bots=bots), entry("resigned", 0))

    assert (state.table.status, state.table.leavers) == (status, (0,))


def lose_a_turn_to_the_clock(state):
    state = apply(state, entry("timed_out", 0))
    assert get_bot(state.table.seats[0]) == "easy"
    state = finish_turn(finish_turn(state))
    assert get_bot(state.table.seats[0]) is None
    return state


def test_the_third_timeout_in_a_row_forfeits():
    state = lose_a_turn_to_the_clock(lose_a_turn_to_the_clock(start(first_game())))

    table = apply(state, entry("timed_out", 0)).table

    assert (table.status, table.end_reason) == ("scoring", "timed_out")


def test_a_turn_played_in_time_breaks_the_run_of_timeouts():
    state = lose_a_turn_to_the_clock(lose_a_turn_to_the_clock(start(first_game())))
    state = finish_turn(finish_turn(state))

    assert lose_a_turn_to_the_clock(state).table.status == "active"
