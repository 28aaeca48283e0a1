"""What an idle stream costs, and how soon a move reaches a watcher."""

import resource
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

import psutil

from tests.bench.measuring import Row
from tests.support.client import ok
from tests.support.installation import Installation
from tests.support.reference import OWN_GAMES
from tests.support.streams import read_entries

STREAMS = 2000


def measure():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4 * STREAMS), most))
    with Installation() as installation, ExitStack() as idle:
        server = installation.listen()
        backend = installation.create_app(server)
        tables = [backend.start_game("bot:easy", None) for _ in range(100)]
        idle.enter_context(open_stream(server, backend, tables[0]))
        before = psutil.Process(server.pid).memory_info().rss
        for number in range(STREAMS):
            idle.enter_context(open_stream(server, backend, tables[number % len(tables)]))
        # Long enough for the poll, and for the reads that its first round sets off.
        time.sleep(20)
        grown = (psutil.Process(server.pid).memory_info().rss - before) / 1000
        yield Row(
            "KB for an idle stream",
            f"{grown / 1000:.0f} MB for {STREAMS}",
            grown / STREAMS,
            most=100,
        )
        yield compare_arrival(backend)


def open_stream(server, backend, game):
    stream = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    key = backend.headers["Authorization"]
    head = [f"GET /api/v1{game}/stream HTTP/1.1", "Host: localhost", f"Authorization: {key}"]
    stream.sendall("\r\n".join([*head, "", ""]).encode())
    received = b""
    while b"id: 1" not in received:
        received += stream.recv(4096)
        assert received.startswith(b"HTTP/1.1 200"), received
    return stream


def compare_arrival(backend):
    """Both times run from the moment that the move is sent, with the idle streams still open."""
    reference = OWN_GAMES[0]
    names = [f"p{seat}" for seat in range(reference["seats"])]
    players = [backend.add_player(name) for name in names]
    game = backend.start_game(*names, setup=reference["setup"])
    requests, arrivals = [], []
    params = {"after": backend.read(game)["version"]}
    with (
        backend.stream("GET", f"{game}/stream", params=params) as response,
        ThreadPoolExecutor() as pool,
    ):
        entries = read_entries(response)
        for step in reference["steps"]:
            arrival = pool.submit(lambda: next(entries) and time.perf_counter())
            began = time.perf_counter()
            ok(players[step["seat"]].play(game, step["action"]))
            requests.append(time.perf_counter() - began)
            arrivals.append(arrival.result() - began)
    arrival, request = median(arrivals) * 1e3, median(requests) * 1e3
    figures = f"{arrival:.1f} ms against {request:.1f} ms"
    return Row("A move's way to a watcher over its request", figures, arrival / request, most=2)
