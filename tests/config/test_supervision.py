import asyncio
import threading
from unittest import mock

import pytest

from api.live import loops
from config import supervision


def test_a_thread_that_fails_or_ends_is_started_again(caplog):
    stopping = mock.Mock(**{"is_set.side_effect": [False] * 3 + [True], "wait.return_value": False})
    run = mock.Mock(side_effect=[KeyError("first"), SystemExit, None])

    supervision.keep_running("worker", run, stopping).join()

    assert (run.call_count, caplog.text.count("The worker failed")) == (3, 2)


def test_a_task_that_fails_is_logged_and_started_again(monkeypatch, caplog):
    monkeypatch.setattr(loops, "RESTART_SECONDS", 0)
    loop = mock.AsyncMock(side_effect=[KeyError("the cause"), asyncio.CancelledError])

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(loops.keep_running(loop))

    assert (loop.call_count, "the cause" in caplog.text) == (2, True)


@pytest.mark.parametrize(
    ("broker_accepts", "worker_answers", "exits"),
    [(True, False, True), (True, True, False), (False, False, False)],
)
def test_a_worker_that_takes_no_pings_ends_its_process(broker_accepts, worker_answers, exits):
    stopping, rounds = threading.Event(), iter(range(30, -1, -1))
    with (
        mock.patch.multiple(supervision, app=mock.DEFAULT, beat=mock.DEFAULT) as fakes,
        mock.patch("os._exit") as leave,
        mock.patch("config.telemetry.flush") as flush,
    ):
        watchdog = supervision.WorkerWatchdog()
        [answer] = fakes["app"].task.return_value.call_args.args
        fakes["app"].task.return_value.return_value.apply_async.return_value = broker_accepts

        def pass_time(seconds):
            if worker_answers:
                answer()
            if not next(rounds):
                stopping.set()

        stopping.wait = pass_time
        watchdog._ping_until(stopping)

    assert (leave.called, fakes["beat"].called) == (exits, worker_answers)
    assert flush.called == exits
