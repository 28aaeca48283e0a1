"""Matchmaking, through the database, at two sizes."""

import json
import sys
from datetime import UTC, datetime
from random import Random

from tests.bench.measuring import Row, time_call
from tests.support.installation import Installation


def measure():
    with Installation("", "") as installation:
        installation.run("migrate")
        code = "from tests.bench.matchmaking import time_sizes; time_sizes()"
        few, many = json.loads(installation.run("shell", "--no-imports", "--command", code).stdout)
    yield Row(
        "Matching 1,000 tickets over 100", f"{many:.2f} s against {few:.2f} s", many / few, most=15
    )


def time_sizes():
    _, *few = [time_matching(100) for _ in range(6)]
    json.dump([sum(few) / len(few), time_matching(1000)], sys.stdout)


def time_matching(count):
    from games.accounts.apps import create_app
    from games.matchmaking.matcher import match_tickets
    from games.models import Player, Ticket

    app, chance = create_app("Bench")[0], Random(count)
    players = Player.objects.bulk_create(
        Player(app=app, external_id=str(n), name="P") for n in range(count)
    )
    Ticket.objects.bulk_create(
        Ticket(
            app=app,
            player=player,
            seats=2,
            turn_seconds=60,
            bot="easy",
            skill=chance.gauss(25, 5),
            expires_at=datetime.max.replace(tzinfo=UTC),
        )
        for player in players
    )
    seconds = 0
    while Ticket.objects.filter(app=app, status="matched").count() < 0.9 * count:
        seconds += time_call(lambda: match_tickets(app.pk))
    return seconds
