"""Archive this release's schemas and interfaces, and a database, answers and records that it made.

`python -m tests.release.snapshot` adds those of the version in pyproject.toml. It never overwrites
any, since what a published release left must stay as it is.
"""

import json
import sqlite3
import tomllib
from contextlib import closing
from datetime import UTC, datetime, timedelta

from engine import LocalGame
from tests.release import archive
from tests.release.interfaces import INTERFACES
from tests.release.saves import make_saves
from tests.support.client import Api, get_id, ok, pick_action, play_to_the_end, wait_for
from tests.support.installation import Installation
from tests.support.issuer import Issuer
from tests.support.push_service import PushService
from tests.support.receiver import Receiver
from tests.support.reference import ROOT

PLAYERS = ("ada", "bob", "cy")
PRINT_SCHEMA = "from api.graphql.schema import schema; print(schema)"
PRINT_INTERFACES = "from tests.release.interfaces import *; print(*list_interfaces(), sep='\\n')"
YEAR = 365 * 24 * 60 * 60


def play_games(backend):
    """One game of each kind, by name."""
    ada, bob, cy = (backend.acting_as(player) for player in PLAYERS)
    script = {"preset": "first_game", "cards": ["grass", "desert", "canyon", "flower"]}
    games = {
        "timed_out": backend.start_game("cy", "bob", turn_seconds=5, on_timeout="forfeit"),
        "waiting": ada.start_game("ada", "bob", None, visibility="public"),
        "running": backend.start_game("ada", "bob", turn_seconds=86400, running_scores=True),
        "banked": backend.start_game("bob", "cy", turn_seconds=86400, bank_seconds=3600),
        "finished": backend.start_game("ada", "bot:easy", "bot:random", starter="random"),
        "resigned": backend.start_game("ada", "bob", rated=True, turn_seconds=3600),
        "scripted": backend.start_game("ada", "bot:easy", setup=script, metadata={"table": "7"}),
        "replaced": backend.start_game("ada", "cy", "bot:easy"),
        "aborted": backend.start_game("bob", "erased"),
        "nomads": backend.start_game("ada", "bot:easy", setup={"expansions": ["nomads"]}),
        "seeded": backend.start_game("bob", "bot:easy", setup={"seed": "5eed" * 16}),
    }
    for player in (ada, bob) * 3:
        player.finish_turn(games["running"])
        player.finish_turn(games["resigned"])
    ok(ada.play(games["running"], pick_action(ada.read(games["running"])), "undo"))
    ok(bob.post(f"{games['resigned']}/resign"))
    ok(cy.post(f"{games['replaced']}/resign"))
    ok(bob.post(f"{games['seeded']}/resign"))
    ok(backend.post(f"{games['aborted']}/abort"))
    ok(backend.delete("/players/erased"), 204)
    for name in ("finished", "scripted", "replaced", "nomads"):
        play_to_the_end(ada, games[name])
    for name in ("timed_out", "resigned", "seeded"):
        wait_for(lambda game=games[name]: backend.read(game)["status"] == "finished")
    imported = ok(backend.post("/records", json=backend.read(f"{games['finished']}/record")), 201)
    return games | {"imported": f"/games/{imported['id']}", "matched": match_tickets(backend)}


def match_tickets(backend):
    ada, bob, cy = (backend.acting_as(player) for player in PLAYERS)
    ok(cy.delete(f"/tickets/{ok(cy.post('/tickets', json={'seats': 4}), 201)['id']}"))
    ok(cy.post("/tickets", json={"seats": 5}), 201)
    ok(bob.post("/tickets"), 201)
    ticket = ok(ada.post("/tickets"), 201)["id"]
    return "/games/" + wait_for(lambda: ada.read(f"/tickets/{ticket}")["game"])


def hold_contests(backend):
    """A challenge with a ranked attempt, and a tournament in round 1. Gives their games."""
    ada, bob = backend.acting_as("ada"), backend.acting_as("bob")
    closes_at = (datetime.now(UTC) + timedelta(days=7)).isoformat()
    made = backend.post("/challenges", json={"bots": ["easy"], "closes_at": closes_at})
    challenge = f"/challenges/{ok(made, 201)['id']}"
    attempt = "/games/" + ok(ada.post(f"{challenge}/attempts"), 201)["id"]
    play_to_the_end(ada, attempt)
    wait_for(lambda: backend.read(f"{challenge}/leaderboard")["results"])
    terms = {"name": "Cup", "seats": 2, "rounds": 2, "turn_seconds": 86400}
    tournament_id = ok(backend.post("/tournaments", json=terms), 201)["id"]
    tournament = f"/tournaments/{tournament_id}"
    for caller, step in ((ada, "join"), (bob, "join"), (backend, "start")):
        caller.post(f"{tournament}/{step}").raise_for_status()
    (paired,) = wait_for(lambda: backend.read("/games", tournament=tournament_id)["results"])
    return {"attempt": attempt, "paired": f"/games/{paired['id']}"}


def climb_ladder(backend):
    """A season with one finished game, which it gives."""
    ada, bob = backend.acting_as("ada"), backend.acting_as("bob")
    ends_at = (datetime.now(UTC) + timedelta(days=7)).isoformat()
    terms = {"name": "Blitz", "seats": 2, "turn_seconds": 3600, "ends_at": ends_at}
    ok(backend.put("/ladders/blitz", json=terms), 201)
    ok(bob.post("/tickets", json={"ladder": "blitz"}), 201)
    ticket = ok(ada.post("/tickets", json={"ladder": "blitz"}), 201)["id"]
    game = "/games/" + wait_for(lambda: ada.read(f"/tickets/{ticket}")["game"])
    for _ in range(6):
        next(player for player in (ada, bob) if player.read(game)["legal"]).finish_turn(game)
    ok(bob.post(f"{game}/resign"))
    wait_for(lambda: backend.read("/leaderboard", ladder="blitz")["results"])
    return {"ladder": game}


def practise(backend, finished):
    """A scenario that was played, a retried turn, and a game that was played offline."""
    ada = backend.acting_as("ada")
    start = [{"settlements": ["E4", "F4"]}, {"settlements": []}]
    setup = {"preset": "first_game", "cards": ["grass"], "start": start}
    lesson = {"name": "Lesson", "bots": ["easy"], "turns": 1, "stars": [1, 3, 6], "setup": setup}
    ok(backend.put("/scenarios/lesson", json=lesson), 201)
    scenario = "/games/" + ok(ada.post("/scenarios/lesson/games"), 201)["id"]
    play_to_the_end(ada, scenario)
    retry = "/games/" + ok(ada.post(f"{finished}/retry", json={"version": 3}), 201)["id"]
    wait_for(lambda: ada.read(retry)["legal"])
    local = LocalGame(seats=[{"player": "ada"}, {"bot": "easy"}], setup={"preset": "first_game"})
    return {"scenario": scenario, "retry": retry, "uploaded": play_offline(ada, local)}


def play_campaign(backend):
    """A level that was played offline, one that it unlocks, and a draft."""
    cy, level = backend.acting_as("cy"), {"name": "Level", "bots": ["easy"], "turns": 1}
    ok(backend.put("/scenarios/first", json=level | {"position": 1, "hints": False}), 201)
    ok(backend.put("/scenarios/second", json=level | {"position": 2, "requires": ["first"]}), 201)
    ok(backend.put("/scenarios/third", json=level | {"draft": True, "must_win": True}), 201)
    return {"level": play_offline(cy, LocalGame.from_scenario(cy.read("/scenarios/first")))}


def play_offline(player, local):
    while (view := local.view(0))["legal"]:
        local.play(0, [pick_action(view)])
        local.play_bots()
    record = json.loads(local.save())
    return "/games/" + ok(player.post("/me/games", json={"record": record, "seat": 0}), 201)["id"]


def socialise(backend, game):
    """A message, a report of its sender, a mute, a block, friends, and a player's own data."""
    ada, bob = backend.acting_as("ada"), backend.acting_as("bob")
    ok(bob.post(f"{game}/messages", json={"text": "Viel Glück!"}), 201)
    ok(ada.post("/reports", json={"player": "bob", "reason": "spam"}), 201)
    ok(backend.put("/players/bob/mute", json={"reason": "Spam"}), 204)
    bob.put("/me/blocks/cy").raise_for_status()
    ok(backend.put("/players/ada/friends/bob"), 204)
    ada.post("/me/friends", json={"player": "cy"}).raise_for_status()
    ok(ada.put("/me/data/settings", json={"value": {"sound": False}}), 201)
    ok(backend.post("/app/keys", json={"name": "Dashboard", "scopes": ["read"]}), 201)


def customise(backend):
    """The app's own texts and data, an incognito player, and a vacation."""
    texts = [{"type": "turn.started", "title": "À toi de jouer", "body": "Ton royaume t'attend."}]
    backend.put("/app/notification_texts/fr", json={"texts": texts}).raise_for_status()
    ok(backend.put("/players/ada/data/coins", json={"value": 70}), 201)
    ok(backend.patch("/players/cy", json={"incognito": True}))
    until = (datetime.now(UTC) + timedelta(days=3)).isoformat()
    backend.acting_as("cy").put("/me/vacation", json={"until": until}).raise_for_status()


def sign_up_guest(backend):
    """A guest with a refresh token and a device, who has linked an account at a provider."""
    with Issuer() as issuer:
        settings = {"identity_providers": [issuer.provider], "origins": ["https://play.example"]}
        app = ok(backend.patch("/app", json=settings | {"allow_guests": True}))["id"]
        nobody = Api(backend.origin)
        guest = nobody.signed_in(nobody.post("/guests", json={"app": app, "name": "Gus"}))
        guest.post("/me/identities", json={"id_token": issuer.sign()}).raise_for_status()
    with PushService() as service:
        # Nothing happens that this guest would be told of, so the address is never called.
        device = service.subscribe(guest.read("/me")["web_push_key"])
    device["endpoint"] = "https://push.invalid/gus"
    ok(guest.put("/me/devices/phone", json={"language": "de", "web_push": device}), 201)
    return guest


def list_paths(backend, games):
    """Each list, and the pages of all that is in it."""
    pages = {
        "/challenges": ("", "/leaderboard"),
        "/tournaments": ("", "/standings"),
        "/webhooks": ("/deliveries",),
    }
    yield from ("/app", "/players", "/games", "/tickets", "/leaderboard", "/reports", *pages)
    yield from ("/ladders", "/leaderboard?ladder=blitz", "/scenarios")
    yield from ("/app/config", "/app/insights", "/players/ada/data/coins")
    for path, ends in pages.items():
        for row in backend.read(path)["results"]:
            yield from (f"{path}/{row['id']}{end}" for end in ends)
    for player in PLAYERS:
        yield from (f"/players/{player}/stats", f"/players/{player}/ratings")
    yield f"{games['running']}/messages"
    for game in games.values():
        yield from (game, f"{game}?version=1")
        yield from (f"{game}/log?after={at}" for at in range(0, backend.read(game)["version"], 100))


def make_exchanges(backend, guest, games):
    """Requests that change nothing when they are made again, with their answers."""
    ada, token = backend.acting_as("ada"), backend.with_token("bob", ttl_seconds=YEAR)
    body = {"actions": [pick_action(ada.read(games["running"]))]}
    repeat = {"method": "POST", "url": f"{games['running']}/actions", "json": body}
    requests = [repeat | {"headers": ada.credentials | {"Idempotency-Key": "archived"}}]
    reads = [(ada, games["running"]), (token, games["running"]), (token, "/me/blocks")]
    reads += [(guest, "/me"), (guest, "/me/devices")]
    reads += [(ada, "/me/friends"), (ada, "/me/data/settings"), (ada, "/scenarios")]
    reads += [(backend.acting_as("cy"), path) for path in ("/me", "/scenarios")]
    requests += [{"method": "GET", "url": url, "headers": who.credentials} for who, url in reads]
    access = ok(ada.post("/me/access_tokens", json={"name": "Terminal", "scope": "read"}), 201)
    third_party = backend.using(access["token"])
    requests.append({"method": "GET", "url": "/games", "headers": third_party.credentials})
    as_players = [exchange(backend, request) for request in requests]
    # A player's request changes their `last_seen_at`. So the app reads last now, and first later.
    read = {"method": "GET", "headers": backend.credentials}
    paths = [*list_paths(backend, games), f"/players/{guest.session['player']['id']}/export"]
    as_app = [exchange(backend, read | {"url": path}) for path in paths]
    return as_app + as_players


def exchange(backend, request):
    return {"request": request, "answer": ok(backend.request(**request))}


def fill(backend, receiver):
    for player in (*PLAYERS, "erased"):
        details = {"name": player.title(), "birth_date": "1990-12-31"}
        ok(backend.put(f"/players/{player}", json=details), 201)
    requested = {"url": receiver.url, "events": ["game.invited", "game.started", "game.finished"]}
    webhook = "/webhooks/" + ok(backend.post("/webhooks", json=requested), 201)["id"]
    ok(backend.patch("/app", json={"chat": "text", "expansions": ["nomads"], "public_api": True}))
    # The ladder comes first, since players who share a running matched game are not matched again.
    games = climb_ladder(backend) | play_games(backend) | hold_contests(backend)
    games |= practise(backend, games["scripted"])
    socialise(backend, games["running"])
    customise(backend)
    guest = sign_up_guest(backend)
    games |= play_campaign(backend)
    # That upload is the last thing to count, so the insights won't change after it.
    wait_for(lambda: backend.read("/app/insights")["days"][0]["games_uploaded"] == 2, 90)
    wait_for(lambda: backend.get(f"{games['finished']}/review").status_code == 200)
    wait_for(lambda: not backend.read(f"{webhook}/deliveries", status="pending")["results"])
    # Whoever serves this database later must not call the port that the receiver had.
    ok(backend.patch(webhook, json={"enabled": False, "url": "https://hooks.invalid/"}))
    exchanges = make_exchanges(backend, guest, games)
    records = {name: backend.get(f"{game}/record") for name, game in games.items()}
    return {
        "at": datetime.now(UTC).isoformat(),
        "credentials": backend.credentials,
        "sessions": [guest.session],
        "games": {name: get_id(game) for name, game in games.items()},
        "exchanges": exchanges,
        "records": {name: record.json() for name, record in records.items() if record.is_success},
    }


def main():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if (archive.ARCHIVE / version).exists():
        raise SystemExit(f"{version} is archived already; raise the version first.")
    with (
        Receiver() as receiver,
        Installation("", "", KINGDOM_WEBHOOKS_ALLOW_PRIVATE=True) as installation,
    ):
        server = installation.listen()
        backend = installation.create_app(server, "Archive")
        files = {
            "answers.json": json.dumps(fill(backend, receiver), indent=1),
            "openapi.json": backend.get(f"{server.origin}/api/openapi.json").text,
            "schema.graphql": installation.run("shell", "--no-imports", "-c", PRINT_SCHEMA).stdout,
        }
        plumbing = installation.run("shell", "--no-imports", "-c", PRINT_INTERFACES).stdout
        server.stop()
        with closing(sqlite3.connect(installation.folder / "data/kingdom.sqlite3")) as database:
            files["database.sql"] = "\n".join(database.iterdump())
    offered = plumbing.splitlines()
    for name, text in files.items():
        archive.write(archive.ARCHIVE / version, name, text)
    (INTERFACES / f"{version}.json").write_text(json.dumps(offered, indent=1) + "\n")
    (INTERFACES.with_name("saves") / f"{version}.json").write_text(json.dumps(make_saves()) + "\n")
    print(f"Wrote {archive.ARCHIVE / version}.")


if __name__ == "__main__":
    main()
