import os
from concurrent.futures import BrokenExecutor
from unittest import mock

import pytest

from games.play import bots
from games.runtime import counters
from games.runtime.process_pool import ProcessPool
from tests.support.client import get_id
from tests.support.jobs import die, tell_pid
from tests.support.work import run_due_work


def count_failures():
    counters.store()
    return counters.read("bot_failures")


def test_a_search_runs_in_another_process_which_is_replaced_if_it_dies():
    pool = ProcessPool(1, niceness=0)
    first = pool.run(tell_pid, 10).value

    with pytest.raises(BrokenExecutor):
        pool.run(die, 10)

    assert len({os.getpid(), first, pool.run(tell_pid, 10).value}) == 3


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (mock.patch("games.runtime.process_pool.ProcessPool.run", side_effect=KeyError), "error"),
        (mock.patch("games.play.bots.CPU_SECONDS", 0), "overrun"),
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


def test_a_players_many_searches_do_not_delay_another_players_one(backend, ada, bob):
    games = [backend.start_game("bot:medium", name) for name in ("ada", "ada", "ada", "bob")]

    with mock.patch.object(bots, "_play") as play:
        bots.run_searches()

    played = [str(call.args[0].public_id) for call in play.call_args_list]
    assert played == [get_id(games[number]) for number in (3, 0, 1, 2)]
