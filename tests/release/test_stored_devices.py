import sqlite3
from contextlib import closing

import pytest

from tests.release import archive
from tests.support.installation import Installation

pytestmark = pytest.mark.ignores_database_url

PAUSE = "UPDATE games_device SET failures = 9, due_at = '2100-01-01 00:00:00';"


def test_a_stored_device_gets_its_host_and_is_no_longer_paused():
    with Installation("", "") as installation:
        (installation.folder / "data").mkdir()
        with closing(sqlite3.connect(installation.folder / "data/kingdom.sqlite3")) as database:
            database.executescript(archive.read(archive.ARCHIVE / "0.3.0", "database.sql") + PAUSE)

            installation.run("migrate", "--skip-checks")

            query = "SELECT host, registered_at = created_at, due_at < '2100-01' FROM games_device"
            assert database.execute(query).fetchall() == [("push.invalid", 1, 1)]
