import sqlite3
from contextlib import closing

import pytest

from tests.release import archive
from tests.support.installation import Installation

pytestmark = [pytest.mark.ignores_database_url, pytest.mark.slow]

# An outage, an app's pause, a vacation, and a shed move of an earlier turn and of the running one.
OUTAGES = """
    UPDATE games_game SET clock_started_at = '2030-01-04 12:00:00', extra_seconds = 10;
    INSERT INTO games_outage (began_at, ended_at, app_id, player_id, game_id) VALUES
        ('2030-01-01 00:00:00', '2030-01-01 00:01:00', NULL, NULL, NULL),
        ('2030-01-02 00:00:00', NULL, 1, NULL, NULL),
        ('2030-01-03 00:00:00', '2030-01-09 00:00:00', NULL, 1, NULL),
        ('2030-01-04 00:00:00', '2030-01-04 00:00:09', NULL, NULL, 1),
        ('2030-01-05 00:00:00', '2030-01-05 00:00:02.5', NULL, NULL, 1);
"""
EXPECTED = {
    "SELECT date(began_at) FROM games_outage": [("2030-01-01",)],
    "SELECT app_id, date(began_at), ended_at FROM games_pause": [(1, "2030-01-02", None)],
    "SELECT player_id, date(ended_at) FROM games_vacation": [(1, "2030-01-09")],
    "SELECT extra_seconds FROM games_game WHERE id <= 2 ORDER BY id": [(13,), (10,)],
}


def test_each_kind_of_stored_outage_goes_on_stopping_its_clocks():
    with Installation("", "") as installation:
        (installation.folder / "data").mkdir()
        with closing(sqlite3.connect(installation.folder / "data/kingdom.sqlite3")) as database:
            database.executescript(
                archive.read(archive.ARCHIVE / "0.3.0", "database.sql") + OUTAGES
            )

            installation.run("migrate", "--skip-checks")

            assert {query: database.execute(query).fetchall() for query in EXPECTED} == EXPECTED
