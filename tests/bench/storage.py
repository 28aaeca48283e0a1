"""What a finished game takes in PostgreSQL, with all that it leaves behind."""

import psycopg

from tests.bench.loads import run_servers, run_stack
from tests.bench.measuring import Row
from tests.bench.scale import PLAYED, play_real_games
from tests.bench.webhooks import run_endpoint, wait_until_sent

PARTS = {
    "game and log": ("games_game", "games_seat", "games_logentry"),
    "events": ("games_event", "games_recipient"),
    "deliveries": ("games_delivery",),
    "keys": ("games_idempotencykey",),
}
BATCHES = 3


def measure():
    with (
        run_endpoint() as (endpoint, _),
        run_servers() as servers,
        run_stack(*servers) as stack,
        psycopg.connect(stack.installation.database_url, autocommit=True) as database,
    ):
        url = f"http://127.0.0.1:{endpoint.ports['http']}"
        stack.connect().call("POST", "/webhooks", {"url": url})
        *_, sizes = (play_and_weigh(stack, database) for _ in range(BATCHES))
        [entries] = database.execute("SELECT avg(version) FROM games_game").fetchone()
    each = {name: size / (BATCHES * PLAYED) for name, size in sizes.items()}
    parts = ", ".join(f"{name} {size:.1f}" for name, size in each.items())
    figures = f"{BATCHES * PLAYED} games of {entries:.0f} entries: {parts}"
    yield Row("KB for a two-seat game played by turns", figures, sum(each.values()), most=45)


def play_and_weigh(stack, database):
    """Each part's KB after more games and a plain VACUUM, which packs nothing."""
    play_real_games(stack)
    wait_until_sent(database)
    database.execute("VACUUM")
    query = "SELECT sum(pg_total_relation_size(name))::float / 1000 FROM unnest(%s::text[]) AS name"
    return {
        part: database.execute(query, [list(tables)]).fetchone()[0]
        for part, tables in PARTS.items()
    }
