"""A backlog of webhooks: the CPU of each, and the rate to one endpoint."""

import asyncio
import ssl
import threading
import time
from contextlib import contextmanager
from statistics import median

import psycopg
import trustme
from aiohttp import web

from tests.bench.loads import at_once, run_servers, run_stack, take_scripts
from tests.bench.measuring import Row, read_cpu
from tests.support.client import wait_for
from tests.support.services import find_port

GAMES = 40
ROUNDS = 3


class Endpoint:
    """It keeps connections open, as web servers do. One answer in 16 takes `slowest`."""

    def __init__(self):
        self.seconds = self.slowest = self.received = 0
        self.ports = {"http": find_port(), "https": find_port()}

    async def answer(self, request):
        await request.read()
        self.received += 1
        await asyncio.sleep(max(self.seconds, self.slowest * (self.received % 16 == 0)))
        return web.Response(text="ok")

    async def start(self, tls):
        runner = web.ServerRunner(web.Server(self.answer, access_log=None))
        await runner.setup()
        for scheme, context in (("http", None), ("https", tls)):
            await web.TCPSite(runner, "127.0.0.1", self.ports[scheme], ssl_context=context).start()


@contextmanager
def run_endpoint():
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    endpoint, loop = Endpoint(), asyncio.new_event_loop()
    loop.run_until_complete(endpoint.start(tls))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    with authority.cert_pem.tempfile() as certificate:
        yield endpoint, {"SSL_CERT_FILE": certificate}
    loop.call_soon_threadsafe(loop.stop)


def measure():
    with (
        run_endpoint() as (endpoint, trust),
        run_servers() as servers,
        run_stack(*servers, **trust) as ours,
    ):
        record_events(ours, endpoint)
        for scheme in ("https", "http"):
            cpu = median(drain(ours, endpoint, scheme)[0] for _ in range(ROUNDS))
            yield Row(f"Milliseconds of CPU for a delivery over {scheme}", "", cpu)
        for name, (endpoint.seconds, endpoint.slowest), least in (
            ("answers at once", (0, 0), None),
            ("takes 200 ms", (0.2, 0), 200),
            ("takes 2.5 s for one answer in 16", (0, 2.5), None),
        ):
            rate = median(drain(ours, endpoint, "https")[1] for _ in range(ROUNDS))
            yield Row(f"Deliveries a second to one endpoint that {name}", "", rate, least=least)


def record_events(stack, endpoint):
    stack.connect().call("POST", "/webhooks", {"url": f"http://127.0.0.1:{endpoint.ports['http']}"})

    def play(scripts):
        for script in scripts:
            stack.connect().start_game(script).play(script.turns)

    at_once(play, [take_scripts(GAMES // 4) for _ in range(4)])
    with psycopg.connect(stack.installation.database_url, autocommit=True) as database:
        # A game that is scored later would add its last event to a round.
        unscored = "SELECT 1 FROM games_game WHERE result IS NULL"
        wait_for(lambda: not database.execute(unscored).fetchone())
        wait_until_sent(database)


def drain(stack, endpoint, scheme):
    """Make every delivery due again. Gives the ms of CPU for each, and how many went a second."""
    with psycopg.connect(stack.installation.database_url, autocommit=True) as database:
        url = f"{scheme}://127.0.0.1:{endpoint.ports[scheme]}"
        database.execute("UPDATE games_webhook SET url = %s", [url])
        received = endpoint.received
        count = database.execute("UPDATE games_delivery SET due_at = now()").rowcount
        # The clock starts with the first delivery, since the sweep may take a second to come.
        cpu = read_cpu(*stack.processes[1:])
        wait_for(lambda: endpoint.received > received)
        began = time.perf_counter()
        wait_until_sent(database)
        seconds, cpu = time.perf_counter() - began, read_cpu(*stack.processes[1:]) - cpu
    assert endpoint.received - received == count
    return 1000 * cpu / count, count / seconds


def wait_until_sent(database):
    for _ in range(3000):
        if not database.execute("SELECT 1 FROM games_delivery WHERE due_at IS NOT NULL").fetchone():
            return
        time.sleep(0.1)
    raise TimeoutError
