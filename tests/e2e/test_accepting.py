"""Taking new connections."""

import select
import socket
from contextlib import ExitStack

import psutil
import pytest

from tests.support.client import wait_for
from tests.support.installation import needs_redis
from tests.support.services import freeze

PROBE = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
NEWCOMERS, PIPELINED = 400, 90


@pytest.mark.parametrize("role", ["serve", pytest.param("web", marks=needs_redis)])
def test_a_crowd_of_new_connections_does_not_wait_behind_an_open_one(installation, role):
    """Each pipelined request takes a turn of the event loop, so they count its turns."""
    server = installation.listen(role)
    with ExitStack() as stack:

        def send(requests):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
            client.sendall(requests)
            return client

        answered = select.poll()
        with freeze(server):
            first = send(PROBE * PIPELINED)
            for _ in range(NEWCOMERS):
                answered.register(send(PROBE), select.POLLIN)

        received = b""
        while received.count(b"HTTP/1.1 200") < PIPELINED:
            part = first.recv(65536)
            assert part
            received += part

        assert len(answered.poll(0)) == NEWCOMERS


@needs_redis
def test_several_web_processes_share_a_port_and_stop_together(installation):
    web = installation.start_server("web", None, "--workers=2")
    wait_for(web.answers, 180)
    children = psutil.Process(web.pid).children()
    wait_for(lambda: sum(bool(child.net_connections("tcp")) for child in children) == 2)

    assert web.stop() == 0

    assert "Traceback" not in web.output
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", web.port))
