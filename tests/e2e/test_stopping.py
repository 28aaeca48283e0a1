"""Stopping `kingdom serve` while it is at work."""

import signal
import socket
import time
from contextlib import suppress

import psutil
import pytest

from tests.support.client import Api, wait_for
from tests.support.installation import Installation

pytestmark = pytest.mark.ignores_database_url


def list_bots(server):
    children = psutil.Process(server.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


@pytest.mark.parametrize(
    ("signals", "turn"),
    [([signal.SIGTERM], 2), ([signal.SIGINT, signal.SIGINT], 1)],
    ids=["a service manager, while a bot thinks", "Ctrl-C twice, while a bot's process starts"],
)
def test_stopping_logs_no_traceback(template, signals, turn):
    with Installation("", "", template=template) as embedded:
        server = embedded.listen()
        backend = Api(server.origin).using(server.find_secrets()[0])
        with (
            backend.stream("GET", "/events/stream"),
            socket.create_connection(("127.0.0.1", server.port)),
        ):
            game = backend.start_game("bot:expert", "bot:expert")
            bots = wait_for(lambda: list_bots(server))
            wait_for(lambda: backend.read(game)["turn"]["number"] >= turn)

            for number in signals:
                for process in (server, *bots):
                    with suppress(psutil.NoSuchProcess):
                        process.send_signal(number)
                time.sleep(0.05)  # Signals that arrive together count as one.

            assert server.wait(60) == 0
        assert "Traceback" not in server.output, server.output
