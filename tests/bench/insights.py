"""Reading 30 days of insights with 100,000 games against 10,000.

One game is played, and the rest are copies of its row and seats. For each copy the workers add up
an increment in one of the last 30 days, with a length and a wait of between seconds and days.
"""

from statistics import median

from tests.bench.loads import run_servers, run_stack, take_scripts
from tests.bench.measuring import Row
from tests.support.client import wait_for

REQUESTS = 600
COPIES = {
    "games_game": {"public_id": "gen_random_uuid()"},
    "games_seat": {"game_id": "game_id + 10 * n"},
}
ADD = """
    INSERT INTO games_increment (app_id, subject, counts, measures, due_at)
    SELECT (SELECT max(app_id) FROM games_game), (current_date - n %% 30)::text,
        json_build_object(
            'games_started', 1, 'games_finished', 1, 'ended:completed', 1, 'tickets', 1,
            'games_with:2', 1, 'wins_from:' || (random() < 0.5)::int || ':2', 1,
            'games_against:easy', 1, 'wins_against:easy', (random() < 0.5)::int
        ),
        json_build_object(
            'game_turns', 20 + 40 * random(),
            'game_seconds', 10 ^ (1 + 5 * random()),
            'wait_seconds', 10 ^ (4 * random())
        ),
        now()
    FROM generate_series(1, %s) AS n"""


def measure():
    with run_servers() as servers, run_stack(*servers) as small, run_stack(*servers) as large:
        fill(small, 10_000)
        fill(large, 100_000)
        clients = small.connect(), large.connect()
        # They take turns, and each goes first in every other pair, so both meet the same noise.
        for number in range(REQUESTS):
            for client in clients[:: (-1) ** number]:
                client.call("GET", "/app/insights?days=30")
    few, many = (1000 * median(client.seconds) for client in clients)
    figures = f"{many:.2f} ms against {few:.2f} ms"
    yield Row("30 days of insights with 100,000 games over 10,000", figures, many / few, most=1.2)


def fill(stack, games):
    client, [script] = stack.connect(), take_scripts(1)
    client.start_game(script).play(script.turns)
    wait_for(lambda: count_finished(client))
    with stack.open_database() as database:
        copy_game(database, games - 1)
        assert database.execute("SELECT count(*) FROM games_game").fetchone() == (games,)
        database.execute("SELECT setseed(0.5)")
        database.execute(ADD, [games - 1])
        wait_for(lambda: count_finished(client) == games, seconds=600)
        database.execute("ANALYZE")


def copy_game(database, copies):
    for table, changed in COPIES.items():
        columns = database.execute(f"SELECT * FROM {table} LIMIT 0").description
        changed = changed | {"id": "id + 10 * n"}
        values = ", ".join(changed.get(column.name, f'"{column.name}"') for column in columns)
        sources = f"generate_series(1, {copies}) AS n, {table}"
        database.execute(f"INSERT INTO {table} SELECT {values} FROM {sources}")


def count_finished(client):
    return sum(day["games_finished"] for day in client.read("GET", "/app/insights?days=31")["days"])
