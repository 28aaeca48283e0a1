"""What a finished game takes in PostgreSQL: in a new database, and in one that is in use."""

import psycopg

from tests.bench.loads import run_servers, run_stack
from tests.bench.measuring import Row
from tests.bench.scale import PLAYED, play_real_games

TABLES = ("games_game", "games_seat", "games_logentry")
LATER_BATCHES = 2


def measure():
    with (
        run_servers() as servers,
        run_stack(*servers) as stack,
        psycopg.connect(stack.installation.database_url, autocommit=True) as database,
    ):
        first, *_, last = (play_and_weigh(stack, database) for _ in range(1 + LATER_BATCHES))
        [entries] = database.execute("SELECT avg(version) FROM games_game").fetchone()
    later = LATER_BATCHES * PLAYED
    figures = f"{PLAYED} games of {entries:.0f} entries"
    yield Row("KB for a finished two-seat game", figures, first / PLAYED, most=25)
    yield Row("KB that each later game adds", f"{later} games", (last - first) / later)


def play_and_weigh(stack, database):
    """The tables' KB after more games and a plain VACUUM, which packs nothing."""
    play_real_games(stack)
    database.execute("VACUUM")
    sizes = " + ".join(f"pg_total_relation_size('{table}')" for table in TABLES)
    return database.execute(f"SELECT {sizes}").fetchone()[0] / 1000
