"""The cost of requests with 100,000 games stored against 10,000."""

import json
import time
from statistics import median

import psycopg

from tests.bench.loads import at_once, run_servers, run_stack, take_scripts
from tests.bench.measuring import Row
from tests.bench.requests import GAMES, ROUNDS, count_cpu
from tests.support.client import wait_for

PLAYED = 200
PAGES = (
    "game/",
    "game/?status__exact=finished",
    "game/?stuck=yes",
    "game/?q=regular-0",
    "player/",
    "logentry/",
)


def measure():
    with run_servers() as servers, run_stack(*servers) as small, run_stack(*servers) as large:
        for stack, total in ((small, 10_000), (large, 100_000)):
            play_real_games(stack)
            with psycopg.connect(stack.installation.database_url, autocommit=True) as database:
                copy_games(database, total // PLAYED)
        small.processes[:0] = large.processes[:3]
        large.processes[:] = small.processes
        for name, work in (("An action", play_openings), ('"My games"', list_my_games)):
            few, many = map(
                median, zip(*[(work(small), work(large)) for _ in range(ROUNDS + 2)], strict=True)
            )
            yield Row(
                f"{name} with 100,000 games over 10,000",
                f"{many:.2f} ms against {few:.2f} ms",
                many / few,
                most=1.2,
            )
        few, many = (time_admin(stack) for stack in (small, large))
        yield Row(
            "The slowest admin list, likewise", f"{many:.0f} ms against {few:.0f} ms", many / few
        )


def play_real_games(stack):
    def play(number):
        client = stack.connect()
        for script in take_scripts(PLAYED // 10):
            client.start_game(script, [f"regular-{number}", f"rival-{number}"]).play(script.turns)

    at_once(play, range(10))
    wait_for(
        lambda: not json.loads(stack.connect().call("GET", "/games?status=scoring").body)["results"]
    )


def copy_games(database, copies):
    """Whole copies with their logs, each set of them with players of its own."""
    step = 100_000

    def shift(column):
        return f"{column} + n * {step}"

    changes = {
        "games_player": {"external_id": "external_id || '-' || n"},
        "games_game": {
            "public_id": "gen_random_uuid()",
            "updated_at": "updated_at - n * interval '1 hour'",
        },
        "games_seat": {"game_id": shift("game_id"), "player_id": shift("player_id")},
        "games_logentry": {"game_id": shift("game_id")},
    }
    # The copies are consistent by construction, and checking their keys would take minutes.
    database.execute("SET session_replication_role = replica")
    for table, changed in changes.items():
        columns = [
            column.name for column in database.execute(f"SELECT * FROM {table} LIMIT 0").description
        ]
        values = ", ".join(
            ({"id": shift("id")} | changed).get(name, f'"{name}"') for name in columns
        )
        sources = f"generate_series(1, {copies - 1}) AS n, {table}"
        database.execute(f"INSERT INTO {table} SELECT {values} FROM {sources} ORDER BY n")
        database.execute(
            f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}"
        )
    database.execute("ANALYZE")
    database.execute("CHECKPOINT")


def play_openings(stack):
    games = [
        (stack.connect().start_game(script), script.actions[:40]) for script in take_scripts(GAMES)
    ]
    return count_cpu(stack, lambda game: game[0].play(game[1]), games) / (40 * GAMES)


def list_my_games(stack):
    def run(number):
        client = stack.connect()
        for _ in range(10):
            assert (
                len(
                    json.loads(client.call("GET", "/games", None, f"regular-{number}").body)[
                        "results"
                    ]
                )
                == 20
            )

    return count_cpu(stack, run, range(10)) / 100


def time_admin(stack):
    code = "from tests.bench.scale import print_admin_time; print_admin_time()"
    return float(stack.installation.run("shell", "--no-imports", "--command", code).stdout)


def print_admin_time():
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(HTTP_HOST="localhost")
    client.force_login(
        User.objects.create_superuser("bench"), "django.contrib.auth.backends.ModelBackend"
    )

    def load(page):
        began = time.perf_counter()
        assert client.get(f"/admin/games/{page}").status_code == 200
        return 1000 * (time.perf_counter() - began)

    print(max(median(load(page) for _ in range(5)) for page in PAGES))
