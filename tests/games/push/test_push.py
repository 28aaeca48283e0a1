import pytest
from django.utils import timezone

from games.models import Device, FirebaseAccount, Notification
from games.operations.pruning import prune
from tests.support.client import get_id, ok, pointers, refusal
from tests.support.work import (
    check_clocks,
    from_now,
    later,
    run_contests,
    run_due_work,
    send_pushes,
)


def test_a_turn_is_told_in_the_devices_language_and_expires_with_it(
    backend, ada, bob, push_service
):
    ok(push_service.register(bob, "handy", language="de_DE"), 201)
    game = backend.start_game("ada", "bob", turn_seconds=600)
    ada.finish_turn(game)

    send_pushes()

    [push] = push_service.pushes
    assert push.payload == {
        "type": "turn.started",
        "game": get_id(game),
        "tournament": None,
        "title": "Du bist dran",
        "body": "Du bist mit dem Bauen an der Reihe.",
    }
    assert 540 < push.seconds_to_live <= 600


def test_every_kind_is_told(backend, ada, bob, heard, push_service, time_machine):
    time_machine.move_to(timezone.now())
    ok(backend.patch("/app", json={"chat": "text"}))
    ok(ada.post("/me/friends", json={"player": "bob"}), 201)
    game = ada.start_game("bob", "ada", turn_seconds=100)
    assert heard() == ["friend.requested", "game.invited"]
    ok(bob.post(f"{game}/join"))
    ok(ada.post(f"{game}/messages", json={"text": "A secret"}), 201)
    assert heard() == ["turn.started", "message.sent"]
    time_machine.shift(80)
    check_clocks()
    assert heard() == ["turn.expiring"]
    ok(ada.post(f"{game}/resign"))
    run_due_work()
    assert heard() == ["game.finished"]
    cup = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": 60}
    cup = "/tournaments/" + ok(backend.post("/tournaments", json=cup), 201)["id"]
    for caller, step in ((ada, "join"), (bob, "join"), (backend, "start")):
        ok(caller.post(f"{cup}/{step}"))
    run_contests()

    assert "tournament.round_started" in heard()
    assert len({push.topic for push in push_service.pushes[1:6]}) == 1
    assert push_service.pushes[3].payload["body"] == "Ada has sent you a message."
    assert "secret" not in str(push_service.pushes)


@pytest.mark.parametrize("cause", ["seen", "played", "turned off", "removed"])
def test_a_turn_is_not_told_once_that_has_no_point(cause, backend, bob, heard):
    game = backend.start_game("bob", "ada")

    {
        "seen": lambda: ok(bob.post(f"{game}/seen", json={"version": bob.read(game)["version"]})),
        "played": lambda: bob.finish_turn(game),
        "turned off": lambda: ok(bob.patch("/me/notifications", json={"turn": False})),
        "removed": lambda: ok(bob.delete("/me/devices/phone"), 204),
    }[cause]()

    assert (heard(), Notification.objects.count()) == ([], 0)


def test_nothing_is_told_across_a_block(backend, ada, bob, heard):
    ok(backend.patch("/app", json={"chat": "text"}))
    ok(ada.post(f"{backend.start_game('ada', 'bob')}/messages", json={"text": "Hi"}), 201)
    ok(ada.post("/me/friends", json={"player": "bob"}), 201)

    ok(bob.put("/me/blocks/ada"), 204)

    assert heard() == []


def test_a_failure_is_tried_again_with_only_the_newest_of_its_kind(
    backend, ada, bob, heard, push_service
):
    game, push_service.refusal = backend.start_game("bob", "ada"), (503, {})
    heard()
    for player in (bob, ada):
        player.finish_turn(game)
    push_service.refusal = None
    assert (heard(), push_service.attempts) == ([], 1)

    with later(seconds=6):
        assert heard() == ["turn.started"]


@pytest.mark.parametrize(
    ("since", "told"),
    [("nothing", ["turn.expiring"]), ("a round", ["turn.started"]), ("a vacation", [])],
)
def test_a_warning_is_tried_again_only_while_it_holds(
    since, told, backend, ada, bob, heard, push_service, time_machine
):
    time_machine.move_to(timezone.now())
    game = backend.start_game("bob", "ada", turn_seconds=24 * 3600)
    heard()
    time_machine.shift(19 * 3600)
    check_clocks()
    push_service.refusal = 503, {}
    heard()

    if since == "a round":
        for player in (bob, ada):
            player.finish_turn(game)
    elif since == "a vacation":
        ok(bob.put("/me/vacation", json={"until": from_now(days=14)}))
    push_service.refusal = None
    time_machine.shift(10)
    check_clocks()

    assert heard() == told


@pytest.mark.parametrize(("status", "devices"), [(404, 0), (410, 0), (400, 1), (500, 1)])
def test_a_device_that_is_gone_is_removed(status, devices, backend, bob, heard, push_service):
    backend.start_game("bob", "ada")
    push_service.refusal = status, {}

    heard()

    assert len(bob.read("/me/devices")["results"]) == devices


def test_fcm_with_a_service_account_that_is_never_shown(backend, ada, bob, push_service):
    assert refusal(bob.put("/me/devices/phone", json={"fcm_token": "abc"})) == (403, "forbidden")
    shown = ok(backend.put("/app/firebase", json=push_service.account))
    ok(bob.put("/me/devices/phone", json={"fcm_token": "abc"}), 201)
    games = [get_id(backend.start_game("bob", "ada")) for _ in range(2)]

    send_pushes()

    assert [(p.device, p.payload["game"]) for p in push_service.pushes] == [
        ("abc", g) for g in games
    ]
    assert len(push_service.tokens) == 1
    assert shown == backend.read("/app/firebase")
    assert set(shown) == {"project_id", "client_email"}
    assert (
        push_service.account["private_key"][40:80] not in FirebaseAccount.objects.get().private_key
    )


@pytest.mark.parametrize("path", ["/me/token", "/me/sessions", "/me"])
def test_a_device_ends_with_its_session(path, sign_up, push_service):
    guest = sign_up()
    ok(push_service.register(guest, "phone"), 201)

    ok(guest.delete(path), 204)

    assert not Device.objects.exists()


def test_a_device_outlives_a_backends_token_but_not_a_sign_out(backend, sign_up, push_service):
    guest = sign_up()
    ok(push_service.register(guest, "tablet"), 201)
    ok(push_service.register(backend.with_token(guest.id), "phone"), 201)

    with later(days=30):
        prune()
        ok(backend.with_token(guest.id, scope="read").delete("/me/token"), 204)
        assert Device.objects.count() == 2
        ok(backend.with_token(guest.id).delete("/me/token"), 204)

    assert [device.client_id for device in Device.objects.all()] == ["tablet"]


def test_a_subscription_moves_to_whoever_registers_it(ada, bob, push_service):
    body = {"web_push": push_service.subscribe("")}

    statuses = [p.put("/me/devices/phone", json=body).status_code for p in (ada, ada, bob)]

    assert statuses == [201, 200, 201]
    assert [len(player.read("/me/devices")["results"]) for player in (ada, bob)] == [0, 1]
    assert "127.0.0.1" not in bob.get("/me/devices").text


def test_bad_devices_are_refused(ada, push_service, settings):
    good = push_service.subscribe("")
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = False

    refused = ada.put(
        "/me/devices/first", json={"web_push": good | {"keys": {"p256dh": "AA", "auth": "AA"}}}
    )

    assert pointers(refused) == [
        "/web_push/endpoint",
        "/web_push/keys/p256dh",
        "/web_push/keys/auth",
    ]
    assert refusal(ada.put("/me/devices/first", json={})) == (400, "invalid_request")


def test_each_app_has_its_own_key(backend, stranger):
    assert backend.read("/me")["web_push_key"] != stranger.read("/me")["web_push_key"]
