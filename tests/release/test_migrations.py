"""Migrations that fill new columns, on rows of kinds that the archived databases lack."""

import sqlite3
from contextlib import closing

import pytest

from tests.release import archive
from tests.support.installation import Installation

pytestmark = pytest.mark.ignores_database_url

CHANGES = """
    UPDATE games_token SET refresh_token_id = NULL, expires_at = '2100-01-01 00:00:00';
    UPDATE games_player SET is_guest = 1 WHERE id IN (SELECT player_id FROM games_token);
    UPDATE games_ticket SET turn_seconds = 60, pool = 'secret', created_at = '2026-01-01 10:00:00';
    UPDATE games_report SET
        created_at = '2100-01-01 00:00:00',
        (player_id, game_uuid) = (
            SELECT author_id, g.public_id FROM games_message JOIN games_game g ON g.id = game_id
        );
    INSERT INTO games_count VALUES
        ('usage|1|2026-01-02|requests', 7), ('usage|1|2026-01-02|games', 2);
    UPDATE games_ratingcount SET players = 9;
    UPDATE games_logentry SET tile = 'donation_mountai' WHERE id = 1;
    UPDATE games_delivery SET details = NULL;
    UPDATE games_challenge SET status = 'closing', par_game_id = (
        SELECT public_id FROM games_game WHERE status = 'finished'
    );
"""


@pytest.fixture(scope="module")
def ask():
    with Installation("", "") as installation:
        (installation.folder / "data").mkdir()
        with closing(sqlite3.connect(installation.folder / "data/kingdom.sqlite3")) as database:
            database.executescript(
                archive.read(archive.ARCHIVE / "0.2.0", "database.sql") + CHANGES
            )
            installation.run("migrate", "--skip-checks")
            yield lambda query: set(database.execute(query))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT guests_in_rated_games FROM games_app", (1,)),
        (
            "SELECT refresh_token_id IS NOT NULL, is_renewable, is_from_sign_in FROM games_token",
            (1, 1, 0),
        ),
        ("SELECT expires_at, from_own_token FROM games_ticket", ("2026-01-01 10:05:00", 1)),
        ("SELECT version > 0 FROM games_message", (1,)),
        ("SELECT json_array_length(earlier_messages) > 0 FROM games_report", (1,)),
        ("SELECT requests, games FROM games_usage WHERE day = '2026-01-02'", (7, 2)),
        ("SELECT sum(players) FROM games_ratingcount", (2,)),
        ("SELECT tile FROM games_logentry WHERE id = 1", ("donation_mountain",)),
        ("SELECT details FROM games_delivery", ("{}",)),
        ("SELECT due_at IS NOT NULL FROM games_webhook", (1,)),
        ("SELECT par_gold IS NOT NULL FROM games_challenge", (1,)),
    ],
)
def test_stored_rows_get_their_new_values(ask, query, expected):
    assert ask(query) == {expected}
