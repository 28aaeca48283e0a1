import os
import time
import uuid
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

import httpx
from django.core.management import BaseCommand, CommandError
from rich.console import Console

from api.management.terminal import draw_board, draw_score_sheet
from games.accounts.apps import DEMO_APP, issue_key
from games.models import App
from games.runtime.migrating import is_migrated

PLAYER = "demo-player"
STALL_SECONDS = 60


class Command(BaseCommand):
    help = "Play a whole game against a bot on a running server, through its public API."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="the server's address")
        parser.add_argument(
            "--key",
            default=os.environ.get("KINGDOM_KEY"),
            help="an app key (default: $KINGDOM_KEY, or one borrowed from this machine's demo app)",
        )
        parser.add_argument("--bot", default="easy", help="the opponent (default: easy)")

    def handle(self, *args: Any, url: str, key: str | None, bot: str, **options: Any) -> None:
        try:
            with _borrow_key(key) as secret:
                game = play_game(Client(url, secret), bot)
        except (httpx.TransportError, httpx.InvalidURL) as error:
            raise CommandError(
                f"No answer from {url} ({error}). Is `kingdom serve` running?"
            ) from None
        console = Console(highlight=False)
        console.print(
            f"Game {game['id']} is {game['status']} after {game['version']} log entries.\n"
        )
        console.print(draw_board(game), soft_wrap=True)
        if game["result"]:
            console.print(draw_score_sheet(game))


class Client:
    def __init__(self, url: str, key: str) -> None:
        self._http = httpx.Client(
            base_url=f"{url.rstrip('/')}/api/v1",
            headers={b"Authorization": f"Bearer {key.strip()}".encode()},
            trust_env=False,
        )

    def call(self, method: str, path: str, body: object = None, *, player: str = "") -> Any:
        headers = {"Idempotency-Key": str(uuid.uuid4())} | ({"X-Player": player} if player else {})
        response = self._http.request(method, path, json=body, headers=headers)
        if "json" not in response.headers.get("Content-Type", ""):
            raise CommandError(
                f"{response.url} answered {response.status_code}, and not as Kingdom."
            )
        if response.is_error:
            raise CommandError(
                f"The server refused {method} {path}: {response.json().get('detail')}"
            )
        return response.json()


def play_game(client: Client, bot: str) -> Any:
    """Pick at random from `legal` on our turns, and poll during the bot's."""
    chance = Random()
    client.call("PUT", f"/players/{PLAYER}", {"name": "Demo"})
    table = {"seats": [{"player": PLAYER}, {"bot": bot}]}
    game = client.call("POST", "/games", table, player=PLAYER)
    path, changed = f"/games/{game['id']}", time.monotonic()
    while game["status"] in ("active", "scoring"):
        version = game["version"]
        if options := [option for option in game["legal"] if option["type"] != "undo"]:
            option = chance.choice(options)
            action = option | {"to": chance.choice(option["to"] or [None])}
            request = {"actions": [action], "version": version}
            game = client.call("POST", f"{path}/actions", request, player=PLAYER)
        else:
            time.sleep(0.05)
            game = client.call("GET", path, player=PLAYER)
        if game["version"] != version:
            changed = time.monotonic()
        elif time.monotonic() - changed > STALL_SECONDS:
            raise CommandError("Nothing has happened for a minute. Is a worker running?")
    return game


@contextmanager
def _borrow_key(given: str | None) -> Iterator[str]:
    if given:
        yield given
        return
    app = App.objects.filter(slug=DEMO_APP).first() if is_migrated() else None
    if app is None:
        raise CommandError(
            "This machine has no demo app. Start `kingdom serve` first, or pass --key."
        )
    key, secret = issue_key(app)
    try:
        yield secret
    finally:
        key.delete()
