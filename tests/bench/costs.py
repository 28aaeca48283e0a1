"""What a whole game costs each role: with idempotency keys, a stream for each seat and webhooks."""

import psycopg

from tests.bench.loads import at_once, follow_log, run_servers, run_stack, take_scripts
from tests.bench.measuring import Row, read_cpu
from tests.support.receiver import Receiver, wait_for_webhooks

GAMES = 16
ROLES = ("web", "worker", "scheduler", "PostgreSQL", "Redis")
WAYS = {"actions": "an action a request", "turns": "a turn a request"}


def measure():
    with (
        run_servers() as servers,
        run_stack(*servers) as stack,
        Receiver() as receiver,
        psycopg.connect(stack.installation.database_url, autocommit=True) as database,
    ):
        stack.connect().call("POST", "/webhooks", {"url": receiver.url})
        scripts = take_scripts(GAMES)
        play_games(stack, database, scripts[:2], "turns")
        for batching, name in WAYS.items():
            before = [read_cpu(process) for process in stack.processes]
            receiver.requests.clear()
            play_games(stack, database, scripts, batching)
            spent = [
                1000 * (read_cpu(process) - began) / GAMES
                for process, began in zip(stack.processes, before, strict=True)
            ]
            requests = sum(len(getattr(script, batching)) for script in scripts) / GAMES
            figures = ", ".join(f"{role} {ms:.0f}" for role, ms in zip(ROLES, spent, strict=True))
            counts = f"{requests:.0f} requests, {len(receiver.requests) / GAMES:.0f} webhooks"
            yield Row(
                f"CPU seconds for a game, {name}", f"{counts}; ms: {figures}", sum(spent) / 1000
            )


def play_games(stack, database, scripts, batching):
    def play(script):
        table = stack.connect().start_real_game(script)
        with table.followed(follow_log):
            table.play(getattr(script, batching))

    at_once(play, scripts)
    wait_for_webhooks(database)
