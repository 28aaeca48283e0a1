"""A deep page of the leaderboard and one's own rank, against the first page."""

import json
import time
from statistics import median

import psycopg

from tests.bench.loads import run_servers, run_stack
from tests.bench.measuring import Row

PLAYERS = 100_000
ROUNDS, REQUESTS = 9, 20
FILL = f"""
    SELECT setseed(0.5);
    INSERT INTO games_player (app_id, external_id, name, is_guest, created_at)
    SELECT (SELECT max(id) FROM games_app), 'p' || n, 'P', false, now()
    FROM generate_series(1, {PLAYERS}) AS n;
    INSERT INTO games_standing
        (player_id, app_id, mu, sigma, rating, listed_rating, rated_games, tallies)
    SELECT id, app_id, 25, 4, rating, rating, 10, '{{}}' FROM (
        SELECT *, round(600 + 700 * (random() + random() + random())) AS rating FROM games_player
    ) AS rated;
    INSERT INTO games_ratingcount (app_id, rating, players)
    SELECT app_id, rating, count(*) FROM games_standing GROUP BY 1, 2 ORDER BY random();
    INSERT INTO games_ladderstanding
        (ladder_id, player_id, mu, sigma, rating, listed_rating, rated_games, disqualified)
    SELECT games_ladder.id, player_id, mu, sigma, rating, rating, 10, false
    FROM games_standing, games_ladder;
    INSERT INTO games_ratingcount (app_id, ladder_id, rating, players)
    SELECT games_ladder.app_id, games_ladder.id, rating, players
    FROM games_ratingcount, games_ladder ORDER BY random();
    ANALYZE"""
NEAR_THE_END = f"""
    SELECT external_id FROM games_standing JOIN games_player ON id = player_id
    ORDER BY rating DESC OFFSET {PLAYERS - 1000} LIMIT 1"""


def measure():
    """Nothing is vacuumed, as in a table that every finished game writes to."""
    with run_servers() as servers, run_stack(*servers) as stack:
        client = stack.connect()
        client.read("PUT", "/ladders/season", {"name": "Season", "seats": 2, "turn_seconds": 60})
        with psycopg.connect(stack.installation.database_url, autocommit=True) as database:
            database.execute(FILL)
            [player] = database.execute(NEAR_THE_END).fetchone()
        client.key = client.read("POST", f"/players/{player}/tokens")["token"]
        in_season = client.read("GET", f"/leaderboard?ladder=season&around={player}")
        around = json.loads(client.call("GET", f"/leaderboard?around={player}").body)
        assert around["results"][0]["rank"] > 0.98 * PLAYERS
        paths = {
            "The first page": "/leaderboard",
            "A deep page": f"/leaderboard?cursor={around['next']}",
            "The page around a player": f"/leaderboard?around={player}",
            "One's own rank": f"/players/{player}/stats",
            "A season's first page": "/leaderboard?ladder=season",
            "A season's deep page": f"/leaderboard?ladder=season&cursor={in_season['next']}",
            "A season's page around a player": f"/leaderboard?ladder=season&around={player}",
            "One's own rank in a season": "/ladders/season",
        }
        rounds = [[time_reads(client, path) for path in paths.values()] for _ in range(ROUNDS)]
    first, *others = map(median, zip(*rounds, strict=True))
    for name, taken in zip(list(paths)[1:], others, strict=True):
        figures = f"{taken:.1f} ms against {first:.1f} ms"
        yield Row(f"{name} of 100,000 players, over the first page", figures, taken / first, most=5)


def time_reads(client, path):
    began = time.perf_counter()
    for _ in range(REQUESTS):
        client.call("GET", path)
    return 1000 * (time.perf_counter() - began) / REQUESTS
