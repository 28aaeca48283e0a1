import re
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

import pytest
from django.db import transaction

from tests.support.client import get_id, ok
from tests.support.push_service import make_account
from tests.support.work import from_now, run_due_work

ACCOUNT = make_account("https://tokens.invalid/")
ACCESS = {"name": "Ada", "scope": "play"}
CHALLENGE = {"bots": ["easy"]}
LADDER = {"name": "One", "seats": 2, "turn_seconds": 60}
TEXT = {"type": "turn.started", "title": "Ada", "body": "B"}
TOURNAMENT = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": 60}


@pytest.fixture(autouse=True)
def no_calls_out():
    """These tests make up webhook URLs. No worker runs here, and nothing else may call them."""
    with mock.patch("games.runtime.addresses.resolve", side_effect=OSError) as resolve:
        yield
    resolve.assert_not_called()


@pytest.fixture(autouse=True)
def no_rate_limits(settings):
    settings.KINGDOM_RATE_PER_PLAYER = settings.KINGDOM_RATE_PER_ADDRESS = 10**6
    settings.KINGDOM_SIGN_UPS_PER_HOUR = settings.KINGDOM_PUBLIC_RATE_PER_ADDRESS = 10**6


@pytest.fixture
def undone(db):
    """A block whose changes are taken back, so that each request meets the same world."""

    @contextmanager
    def block():
        with transaction.atomic():
            yield
            transaction.set_rollback(True)

    return block


@pytest.fixture
def world(backend, ada, bob, cy, game, issuer):
    """The ids of one of everything. All that can be private is Ada's, and none of it is Cy's."""
    offers = {"allow_guests": True, "public_api": True, "chat": "text"}
    ok(backend.patch("/app", json=offers | {"identity_providers": [issuer.provider]}))
    backend.add_player("dan")
    ok(ada.put("/me/blocks/dan"), 204)
    ok(ada.post(f"{game}/messages", json={"text": "Hi"}), 201)
    report = ok(ada.post("/reports", json={"player": "dan", "reason": "name"}), 201)["id"]
    webhook = ok(backend.post("/webhooks", json={"url": "https://hooks.invalid/"}), 201)["id"]
    waiting = ok(ada.create_game("ada", None), 201)
    ended = backend.start_game("ada", "bob")
    ada.finish_turn(ended)
    ok(bob.post(f"{ended}/resign"))
    run_due_work()
    challenge = ok(
        backend.post("/challenges", json=CHALLENGE | {"closes_at": from_now(days=1)}), 201
    )
    tournament = ok(backend.post("/tournaments", json=TOURNAMENT), 201)["id"]
    for player in (ada, bob):
        ok(player.post(f"/tournaments/{tournament}/join"))
    ladder = ok(backend.put("/ladders/one", json=LADDER), 201)["slug"]
    entered = ok(ada.post("/tickets", json={"ladder": ladder}), 201)["id"]
    ok(ada.delete(f"/tickets/{entered}"))
    ok(backend.put("/players/ada/friends/bob"), 204)
    ok(backend.put("/app/firebase", json=ACCOUNT))
    ok(ada.put("/me/devices/phone", json={"fcm_token": "ada"}), 201)
    access = ok(ada.post("/me/access_tokens", json=ACCESS), 201)
    return SimpleNamespace(
        access_token=access["id"],
        access_secret=access["token"],
        device="phone",
        report=report,
        ladder=ladder,
        data=ok(ada.put("/me/data/save", json={"value": "Ada"}), 201)["key"],
        coins=ok(backend.put("/players/bob/data/coins", json={"value": "Ada"}), 201)["key"],
        language=ok(backend.put("/app/notification_texts/fr", json={"texts": [TEXT]}), 201)[
            "language"
        ],
        challenge=challenge["id"],
        attempt=ok(ada.post(f"/challenges/{challenge['id']}/attempts"), 201)["id"],
        tournament=tournament,
        scenario=ok(backend.put("/scenarios/one", json={"name": "One"}), 201)["slug"],
        app=backend.read("/me")["app"]["id"],
        id_token=issuer.sign(),
        active=get_id(game),
        timed=get_id(backend.start_game("ada", "bob", setup={"seed": "0" * 64}, turn_seconds=600)),
        waiting=waiting["id"],
        code=waiting["invite_code"],
        ended=get_id(ended),
        record=backend.read(f"{ended}/record"),
        ticket=ok(ada.post("/tickets"), 201)["id"],
        key=ok(backend.post("/app/keys", json={"scopes": ["manage"]}), 201)["id"],
        webhook=webhook,
        delivery=ok(backend.post(f"/webhooks/{webhook}/test"), 202)["id"],
    )


@pytest.fixture
def guest(nobody, world, issuer):
    """A guest with two anonymous accounts, one of which is `world.identity`."""
    guest = nobody.signed_in(nobody.post("/guests", json={"app": world.app, "name": "Gus"}))
    for subject in ("first", "second"):
        token = issuer.sign(subject, firebase={"sign_in_provider": "anonymous"})
        ok(guest.post("/me/identities", json={"id_token": token}))
    world.identity = guest.read("/me/identities")["results"][0]["id"]
    world.own_session = guest.read("/me/sessions")["results"][0]["id"]
    return guest


@pytest.fixture
def find_body(world):
    """A good body for a route such as "PUT /players/{any}", or None if it needs none."""
    bodies = {
        "POST /guests": {"app": world.app, "name": "Gus"},
        "POST /sessions": {"app": world.app, "id_token": world.id_token},
        "POST /me/access_tokens": ACCESS,
        "POST /me/identities": {"id_token": world.id_token},
        "POST /reports": {"player": "bob", "reason": "spam", "game": world.active},
        "POST /games/{}/messages": {"text": "Hi"},
        "PATCH /app": {"allow_guests": False},
        "PUT /app/config": {
            "settings": {},
            "ladders": [LADDER | {"slug": world.ladder}],
            "scenarios": [{"slug": world.scenario, "name": "Other"}],
        },
        "PUT /players/{}": {"name": "B"},
        "POST /games": {"seats": [{"player": "ada"}, {"player": "bob"}]},
        "POST /games/{}/actions": {"actions": [{"type": "build", "to": "E4"}]},
        "POST /games/{}/seen": {"version": 1},
        "PATCH /games/{}": {"metadata": {"league": "spring"}},
        "POST /links": {"path": f"/games/{world.active}/board.svg"},
        "POST /challenges": CHALLENGE | {"closes_at": from_now(days=1)},
        "POST /tournaments": TOURNAMENT,
        "POST /records": world.record,
        "POST /me/games": {"record": world.record, "seat": 0},
        "POST /games/{}/retry": {"version": 3},
        "PUT /scenarios/{}": {"name": "One"},
        "POST /app/keys": {"scopes": ["manage"]},
        "PUT /ladders/{}": LADDER,
        "POST /ladders/{}/end": {"season": 1},
        "PATCH /reports/{}": {"status": "dismissed"},
        **{
            f"POST /{kind}/{{}}/disqualify": {"player": "ada"}
            for kind in ("challenges", "ladders", "tournaments")
        },
        "PATCH /me": {"avatar": "fox"},
        "POST /me/friends": {"player": "bob"},
        "PUT /me/devices/{}": {"fcm_token": "other"},
        "PATCH /me/notifications": {"turn": False},
        "PUT /app/firebase": ACCOUNT,
        "PUT /me/vacation": {"until": from_now(days=1)},
        "PUT /me/data/{}": {"value": 1},
        "PUT /players/{}/data/{}": {"value": 1},
        "PUT /app/notification_texts/{}": {"texts": [TEXT | {"title": "Other"}]},
        "POST /score": {"board": ["G" * 20] * 20, "goals": [], "settlements": [["A1"]]},
        "POST /webhooks": {"url": "https://hooks.invalid/"},
        "POST /webhooks/{}/redeliver": {"since": "2020-01-01T00:00:00Z"},
    }
    return lambda route: bodies.get(re.sub(r"{\w+}", "{}", route))
