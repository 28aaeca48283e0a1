"""A web process's peak memory while it sends one player's export, or an app's records."""

import re
import time
from pathlib import Path

from tests.bench.loads import run_servers, run_stack, take_scripts
from tests.bench.measuring import Row
from tests.bench.webhooks import run_endpoint, wait_until_sent
from tests.support.client import wait_for

STEP = 1000
# What differs in each copy of the one game that was played.
COPIES = {
    "games_game": {"public_id": "gen_random_uuid()", "listed_at": "NULL"},
    "games_seat": {"game_id": f"game_id + n * {STEP}"},
    "games_logentry": {"game_id": f"game_id + n * {STEP}"},
    "games_event": {"game_id": f"game_id + n * {STEP}", "position": f"position + n * {STEP}"},
    "games_recipient": {"position": f"position + n * {STEP}"},
    "games_delivery": {"game_id": f"game_id + n * {STEP}", "public_id": "gen_random_uuid()"},
}
# Each one's path, and what it holds once for each game.
EXPORTS = {
    "Peak memory in an export of 10,000 games, over one of 1,000": (
        "/players/ada/export",
        b'"created_game"',
    ),
    "Peak memory in an export of 10,000 records, over one of 1,000": ("/records", b"\n"),
}


def measure():
    with (
        run_endpoint() as (endpoint, _),
        run_servers() as servers,
        run_stack(*servers) as stack,
        stack.open_database() as database,
    ):
        client, [script] = stack.connect(), take_scripts(1)
        client.call("POST", "/webhooks", {"url": f"http://127.0.0.1:{endpoint.ports['http']}"})
        client.start_game(script, ["ada", "bob"]).play(script.turns)
        wait_for(lambda: b"game.finished" in client.call("GET", "/events").body)
        wait_until_sent(database)
        client.call("PATCH", "/app", {"public_api": True})
        found = {name: [] for name in EXPORTS}
        for first, games in ((1, 1000), (1000, 10_000)):
            copy_game(database, first, games - 1)
            for name, (path, mark) in EXPORTS.items():
                found[name].append(download(stack, path, mark, games))
    for name, ((few, _), (many, sent)) in found.items():
        yield Row(name, f"{many:.0f} MB against {few:.0f} MB; {sent}", many / few, most=1.5)


def download(stack, path, mark, games):
    """The peak memory of a new web process that sends this, in MB, and how the sending went."""
    web, began = stack.installation.listen("web"), time.perf_counter()
    body = stack.connect(web).call("GET", path).body
    assert body.count(mark) == games
    status = Path(f"/proc/{web.pid}/status").read_text()
    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1000
    return peak, f"{len(body) / 1e6:.0f} MB sent in {time.perf_counter() - began:.0f} s"


def copy_game(database, first, last):
    database.execute("SET session_replication_role = replica")
    for table, changed in COPIES.items():
        columns = database.execute(f"SELECT * FROM {table} LIMIT 0").description
        changed = changed | {"id": f"id + n * {STEP}"}
        values = ", ".join(changed.get(column.name, f'"{column.name}"') for column in columns)
        sources = f"generate_series({first}, {last}) AS n, {table}"
        database.execute(
            f"INSERT INTO {table} SELECT {values} FROM {sources} WHERE id < {STEP} ORDER BY n"
        )
    database.execute("ANALYZE")
