from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from games.clocks import outages, steps
from games.runtime import heartbeats
from tests.support.work import check_clocks

START = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.fixture
def wait():
    """Let time pass, with the web role alive unless told otherwise, and run what falls due."""
    with time_machine.travel(START, tick=False) as traveller:

        def pass_time(web_is_up=True, **delay):
            traveller.shift(timedelta(**delay))
            if web_is_up:
                heartbeats.record_heartbeat(heartbeats.WEB)
                outages.record_web_heartbeat()
            check_clocks()

        pass_time.traveller = traveller
        yield pass_time


def beat():
    """A web process's heartbeat. With no more of them, that process is soon taken for dead."""
    steps.notice_step(heartbeats.WEB)
    outages.record_web_heartbeat()


def read_deadline(viewer, game):
    deadline = viewer.read(game)["turn"]["deadline"]
    return deadline and (datetime.fromisoformat(deadline) - START).total_seconds()
