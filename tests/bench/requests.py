"""The CPU that a request costs in web, worker, scheduler, PostgreSQL and Redis together.

Players use their own tokens, every move has an idempotency key, and every seat has a stream open.
"""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from statistics import median, quantiles

from tests.bench.loads import (
    at_once,
    follow_log,
    follow_state,
    run_servers,
    run_stack,
    take_scripts,
)
from tests.bench.measuring import Row, read_cpu
from tests.support.client import wait_for
from tests.support.installation import Installation
from tests.support.push_service import PushService

GAMES = 16
ROUNDS = 3
PEER_ROUNDS = 9
# A script that plays 16 games on boardgame.io: `run DATABASE_URL POSTMASTER_PID` prints `cpu_ms`.
PEER = os.environ.get("KINGDOM_PEER")
WAYS = {
    "REST, an action a request": ("actions", {}, 0.7),
    "REST, a turn a request": ("turns", {}, 0.3),
    "REST, an action a request, with a device for each player": (
        "actions",
        {"devices": True},
        None,
    ),
    "GraphQL, an action a request": ("actions", {"graphql": True}, 1.1),
    "GraphQL, a turn a request": ("turns", {"graphql": True}, None),
    "GraphQL, an action a request, with a `game` subscription for each seat": (
        "actions",
        {"graphql": True, "follow": follow_state},
        None,
    ),
}


def measure():
    with run_servers() as (postgres, redis), run_stack(postgres, redis) as stack:
        play_games(stack, "actions", {}, games=4)
        yield from compare_with_peer(stack, postgres)
        yield from compare_late_with_early(stack)
        yield compare_304(stack)


def compare_with_peer(stack, postgres):
    """Each round has its own ratio, since the machine's speed drifts by the minute."""
    peers, ours = [], defaultdict(list)
    for number in range(PEER_ROUNDS):
        peers += run_peer(postgres)
        for name, (batching, options, target) in WAYS.items():
            if target or number < ROUNDS:
                ours[name].append(play_games(stack, batching, options))
    if peers:
        spread = f"{min(peers):.1f} to {max(peers):.1f}"
        yield Row("The peer's ms of CPU for a move", spread, median(peers))
    for name, rounds in ours.items():
        cpu, rate, p50, p99 = map(median, zip(*rounds, strict=True))
        figures = f"{cpu:.2f} ms CPU, {rate:.0f} actions/s, p50 {p50:.0f} ms, p99 {p99:.0f} ms"
        if ratios := [own[0] / peer for own, peer in zip(rounds, peers, strict=False)]:
            figures += f"; ratios {min(ratios):.2f} to {max(ratios):.2f}"
            yield Row(f"{name}, over the peer", figures, median(ratios), most=WAYS[name][2])
        else:
            yield Row(f"{name} (set KINGDOM_PEER to compare)", figures, cpu)


def run_peer(postgres):
    if not PEER:
        return []
    # Now and then the peer fails by itself. Its error is shown, and that round is played again.
    for _ in range(3):
        with Installation(postgres.url, "") as scratch:
            command = ["bash", PEER, scratch.database_url, str(postgres.process.pid)]
            done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode == 0:
            return [json.loads(done.stdout)["cpu_ms"]]
        print(f"The peer failed: {done.stderr[-1000:]}", file=sys.stderr)
    raise SystemExit("The peer failed three times in a row.")


def count_cpu(stack, work, items):
    began = read_cpu(*stack.processes)
    at_once(work, items)
    return 1000 * (read_cpu(*stack.processes) - began)


def play_games(stack, batching, options, games=GAMES):
    """Creating and scoring the games is counted too, as the peer's creating is."""
    if options.get("devices"):
        with PushService() as service:
            cost = play_games(stack, batching, {"push_service": service})
            wait_for(lambda: service.pushes)
        with stack.open_database() as database:
            database.execute("TRUNCATE games_device CASCADE")
        return cost
    scripts, seconds = take_scripts(games), []

    def play(script):
        table = stack.connect().start_real_game(script)
        for phone in table.phones if (service := options.get("push_service")) else ():
            subscription = service.subscribe(phone.read("GET", "/me")["web_push_key"])
            phone.call("PUT", "/me/devices/phone", {"web_push": subscription})
            phone.seconds.clear()
        with table.followed(options.get("follow", follow_log)):
            table.play(getattr(script, batching), graphql="graphql" in options)
        seconds.extend(one for phone in table.phones for one in phone.seconds)

    began = time.perf_counter()
    cpu = count_cpu(stack, play, scripts)
    actions = sum(len(script.actions) for script in scripts)
    cuts = quantiles([1000 * one for one in seconds], n=100)
    return cpu / actions, actions / (time.perf_counter() - began), cuts[49], cuts[98]


def compare_late_with_early(stack):
    """The first 20 actions against the last 20. Cold, two processes take turns at each game."""
    other = stack.installation.listen("web")
    stack.processes.append(other)
    for name, webs, most in (
        ("", [stack.web], 1.2),
        (", in a process that has not seen it", [stack.web, other], 1.5),
    ):
        early = late = 0
        for _ in range(ROUNDS):
            games = [
                (stack.connect().start_game(script), script.actions)
                for script in take_scripts(GAMES)
            ]

            def play(part, webs=webs):
                def run(game):
                    table, actions = game
                    tables = [table._replace(client=stack.connect(web)) for web in webs]
                    for number, batch in enumerate(actions[part]):
                        tables[number % len(tables)].play([batch])

                return run

            early += count_cpu(stack, play(slice(20)), games)
            at_once(play(slice(20, -21)), games)
            late += count_cpu(stack, play(slice(-21, -1)), games)
        each = 20 * GAMES * ROUNDS
        yield Row(
            f"A late action over an early one{name}",
            f"{late / each:.2f} ms against {early / each:.2f} ms",
            late / early,
            most=most,
        )
    stack.processes.remove(other)
    other.stop()


def compare_304(stack):
    tables = []
    for script in take_scripts(GAMES):
        tables.append(stack.connect().start_game(script))
        tables[-1].play(script.turns[:-4])

    def get(is_conditional):
        def run(table):
            client, path = stack.connect(), f"/games/{table.id}"
            tag = client.call("GET", path, None, table.names[0]).headers["ETag"]
            headers = {"If-None-Match": tag} if is_conditional else {}
            for _ in range(50):
                assert client.call("GET", path, None, table.names[0], **headers).status == (
                    304 if headers else 200
                )

        return count_cpu(stack, run, tables) / (51 * GAMES)

    unchanged, full = map(
        median, zip(*[(get(True), get(False)) for _ in range(ROUNDS)], strict=True)
    )
    return Row(
        "A 304 over a full GET",
        f"{unchanged:.2f} ms against {full:.2f} ms",
        unchanged / full,
    )
