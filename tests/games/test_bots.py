import os
from concurrent.futures import BrokenExecutor
from unittest import mock

import pytest

from games import counters, thinking
from tests.support.jobs import die, tell_pid
from tests.support.work import run_due_work


def count_failures():
    counters.store()
    return counters.read("bot_failures")


def test_a_search_runs_in_another_process_which_is_replaced_if_it_dies():
    pool = thinking.Pool(1, niceness=0)
    first = pool.think(tell_pid, 10).value

    with pytest.raises(BrokenExecutor):
        pool.think(die, 10)

    assert len({os.getpid(), first, pool.think(tell_pid, 10).value}) == 3


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (mock.patch("games.thinking.Pool.think", side_effect=KeyError), "error"),
        (mock.patch("games.usecases.bots.CPU_SECONDS", 0), "overrun"),
    ],
)
def test_a_bot_that_fails_or_overruns_still_finishes_its_turn(backend, ada, caplog, mishap, cause):
    game = backend.start_game("bot:expert", "ada")
    before = count_failures().get(("expert", cause), 0)

    with mishap:
        run_due_work()

    assert ada.read(game)["turn"]["seat"] == 1
    assert count_failures()["expert", cause] == before + 1
    assert "The expert bot" in caplog.text
