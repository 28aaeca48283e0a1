"""Migrate the embedded database, ask it the archived requests, and print what it says.

It is a process of its own, as the suite's database may be PostgreSQL. It has no worker, and its
clock is set back to the day of the release, so nothing has expired.
"""

import json
import sys
from datetime import datetime
from pathlib import Path

import django
import time_machine

from tests.release import archive
from tests.support.client import Api, DjangoTransport


def reopen(stored):
    from games.models import Game
    from games.operations.audits import find_differences
    from games.runtime.migrating import require_migrated

    require_migrated()
    nobody = Api("http://testserver", transport=DjangoTransport())
    backend = Api("http://testserver", transport=DjangoTransport(), headers=stored["credentials"])
    games = {name: f"/games/{game_id}" for name, game_id in stored["games"].items()}
    with time_machine.travel(datetime.fromisoformat(stored["at"])):
        return {
            "answers": [backend.request(**one["request"]).json() for one in stored["exchanges"]],
            "records": {name: backend.read(f"{games[name]}/record") for name in stored["records"]},
            "sessions": [nobody.refresh(one).json() for one in stored.get("sessions", [])],
            "audits": [find_differences(pk) for pk in Game.objects.values_list("pk", flat=True)],
            "ranks": [row["rank"] for row in backend.read("/leaderboard")["results"]],
            "played_on": backend.acting_as("ada").finish_turn(games["running"]),
        }


if __name__ == "__main__":
    django.setup()
    json.dump(reopen(json.loads(archive.read(Path(sys.argv[1]), "answers.json"))), sys.stdout)
