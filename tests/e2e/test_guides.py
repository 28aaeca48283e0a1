"""The examples in docs/, run as they are written."""

import hmac
import random
import re
from unittest import mock

import pytest

from engine import chance
from games.accounts.apps import create_app
from tests.support.client import Api, ok, wait_for
from tests.support.guides import read_examples
from tests.support.reference import ROOT
from tests.support.streams import open_socket
from tests.support.work import run_due_work

pytestmark = pytest.mark.ignores_database_url


def test_the_backend_guide(shared_installation, server, receiver):
    key = shared_installation.run("create_app", "Guide").stdout.strip()
    names = {"URL": server.origin, "KEY": key, "HOOK_URL": receiver.url}

    for example in read_examples("backend.md", "python"):
        exec(example, names)

    assert [entry["type"] for entry in names["entries"]][:4] == ["build"] * 3 + ["end_turn"]
    assert [seat["rank"] for seat in names["result"]["seats"]] == [2, 1]
    assert Api(server.origin).using(names["token"]).read("/me")["id"] == "ada"
    assert names["log"][3:] == names["entries"]
    assert len(names["log"]) > 5
    assert [seat["lines"][0]["gold"] for seat in names["sheet"]] == [4, 2]
    # Deliveries can overtake each other.
    wait_for(lambda: {"turn.started", "game.finished"} <= {e["type"] for e in receiver.events})
    events, cursor = names["catch_up"](None)
    assert (events[-1]["type"], names["catch_up"](cursor)[0]) == ("game.finished", [])
    told = [names["read_delivery"](request.body, request.headers) for request in receiver.requests]
    assert ("turn.started", ["ada"]) in told


@pytest.mark.parametrize("seed", range(4))
def test_the_guides_next_hexes_are_the_engines(seed, nobody):
    player = nobody.using(create_app(f"Guide {seed}")[1]).add_player("ada")
    names, chooser = {}, random.Random(seed)
    exec(next(e for e in read_examples("backend.md", "python") if "find_next_hexes" in e), names)
    with mock.patch("games.rulebook.setups.secrets", token_bytes=chooser.randbytes):
        game = player.start_game("ada", *["bot:easy"] * (1 + seed))

    while (view := player.read(game))["turn"]:
        built, ahead = [], view
        for _ in range(view["turn"]["builds_left"]):
            hexes = names["find_next_hexes"](view, built)
            if not hexes:
                assert len(built) > 0
                break
            assert hexes == set(ahead["legal"][0]["to"])
            built.append(chooser.choice(sorted(hexes)))
            ahead = ok(player.play(game, *built, preview=True))
        ok(player.play(game, *built, *["end_turn"] * (len(built) == view["turn"]["builds_left"])))
        run_due_work()

    assert len(view["seats"][0]["settlements"]) > 15


def test_the_graphql_guide(server):
    sign_up, create, follow, play, my_games = read_examples("graphql.md", "graphql")
    signed_up = Api(server.origin).query(sign_up)["signUp"]
    guest = Api(server.origin).using(signed_up["token"])
    game = guest.query(create, me=signed_up["player"]["id"])["createGame"]["id"]

    with open_socket(guest) as socket:
        socket.subscribe(follow, game=game)
        view = socket.next()
        action = view["legal"][0] | {"to": view["legal"][0]["to"][0]}
        guest.query(play, game=game, version=view["version"], action=action, key="1")

        assert socket.next()["seats"][0]["settlements"] == [action["to"]]
    assert guest.query(my_games)["me"]["games"]["edges"][0]["node"]["id"] == game


def test_the_guide_for_an_app_without_a_backend(shared_installation, server, issuer, push_service):
    key = shared_installation.run("create_app", "No backend").stdout.strip()
    Api(server.origin).using(key).add_player("bob")
    names = {"URL": server.origin, "KEY": key, "ID_TOKEN": issuer.sign()}
    names |= {"ISSUER": issuer.url, "CLIENT_ID": issuer.provider["audience"]}

    def wait_for_push(subscription, kind):
        device = subscription["endpoint"].rpartition("/")[2]
        pushes = push_service.pushes
        return wait_for(
            lambda: [p.payload for p in pushes if (p.device, p.payload["type"]) == (device, kind)]
        )[0]

    names |= {"subscribe": push_service.subscribe, "wait_for_push": wait_for_push}

    for example in read_examples("players.md", "python"):
        exec(example, names)

    assert [push["game"] for push in names["notifications"]] == [names["table"]["id"]] * 2
    assert [(s["bank_seconds"], bool(s["vacation_until"])) for s in names["seats"]] == [
        (259200, True),
        (259200, False),
    ]
    assert names["carried"].view(0) == names["offline"].view(0)
    assert [game["id"] for game in names["games"]] == [names["game"]["id"]]
    assert names["export"]["player"]["name"] == "Gustav"
    assert [len(names["export"][part]) for part in ("messages", "blocks", "reports")] == [1, 1, 1]
    assert names["tablet"].get("/me").status_code == 401


def test_the_scenario_guide(shared_installation, server):
    key = shared_installation.run("create_app", "Puzzles").stdout.strip()
    names = {"URL": server.origin, "KEY": key}

    exec(*read_examples("scenarios.md", "python"), names)

    best = wait_for(lambda: names["ada"].get("/scenarios/first-steps").json()["best"])
    assert best == {"gold": names["solution"]["gold"], "stars": 3}


def test_the_guide_to_a_live_game(shared_installation, server):
    key = shared_installation.run("create_app", "Live").stdout.strip()
    names, app = {"URL": server.origin, "KEY": key}, Api(server.origin).using(key)
    for example in read_examples("live-game.md", "python"):
        exec(example, names)
    exec(*read_examples("apps.md", "python"), names)

    cheat = app.using(names["dashboard"]).read("/players/mallory")
    assert (names["waiting"], names["table"]) == (1, [])
    assert (cheat["mute"]["reason"], cheat["banned"]) == ("Spam in the chat", True)


def test_every_link_in_the_manual_leads_somewhere():
    def list_anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [
        (page.parent / path if path else page, anchor)
        for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text())
    ]

    assert len(links) > 100
    assert [
        (target, anchor)
        for target, anchor in links
        if not target.exists() or (anchor and anchor not in list_anchors(target))
    ] == []


def test_the_documented_shuffle_is_the_engines():
    names = {"hmac": hmac}
    exec(*read_examples("rules.md", "python"), names)

    assert tuple(names["shuffle"](b"seed", "deck:0", range(25))) == chance.shuffle(
        b"seed", "deck:0", range(25)
    )


def test_every_setting_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "config").glob("*.py"))
    docs = "".join((ROOT / "docs" / page).read_text() for page in ("operations.md", "errors.md"))

    assert [name for name in re.findall(r'"KINGDOM_(\w+)"', source) if f"{name}`" not in docs] == []


def test_every_file_that_the_docs_name_is_there():
    text = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    paths = set(re.findall(r"`((?:api|config|engine|games|tests)/[\w./]+)`", text))

    assert len(paths) > 20
    assert [path for path in paths if not (ROOT / path).exists()] == []
