"""What push services ask of a sender, and what their errors mean."""

import pytest
from django.utils import timezone

from games.models import Device
from games.operations.pruning import prune
from tests.support.client import ok
from tests.support.work import later, send_pushes

FCM_ERROR = "type.googleapis.com/google.firebase.fcm.v1.FcmError"
BAD_REQUEST = "type.googleapis.com/google.rpc.BadRequest"


def refuse(status, code=None, field=None):
    details = [{"@type": FCM_ERROR, "errorCode": code}] if code else []
    details += [{"@type": BAD_REQUEST, "fieldViolations": [{"field": field}]}] if field else []
    return status, {"error": {"code": status, "message": "Wordy. " * 60, "details": details}}


@pytest.fixture
def fcm(backend, ada, bob, push_service):
    """Bob has a phone that FCM reaches, and it is his turn."""
    ok(backend.put("/app/firebase", json=push_service.account))
    ok(bob.put("/me/devices/phone", json={"fcm_token": "abc"}), 201)
    backend.start_game("bob", "ada")
    return push_service


def test_an_iphone_plays_a_sound(fcm):
    send_pushes()

    assert fcm.sounds == ["default"]


def test_only_a_game_that_awaits_the_player_wakes_their_phone(backend, ada, bob, fcm):
    ok(fcm.register(bob, "browser"), 201)
    ok(backend.patch("/app", json={"chat": "text"}))
    game = backend.start_game("bob", "ada")
    # The service keeps only a game's newest notification, so this one may be all that arrives.
    ok(ada.post(f"{game}/messages", json={"text": "Your move"}), 201)
    ok(ada.post("/me/friends", json={"player": "bob"}), 201)

    send_pushes()

    for device in ("abc", "browser"):
        urgent = {p.payload["type"]: p.is_urgent for p in fcm.pushes if p.device == device}
        assert urgent == {"turn.started": True, "message.sent": True, "friend.requested": False}


def test_a_vapid_token_is_used_for_an_hour_and_replaced_before_it_expires(
    backend, ada, heard, push_service
):
    counts = []
    for minutes in (0, 30, 59, 24 * 60):
        with later(minutes=minutes):
            backend.start_game("bob", "ada")
            assert heard() == ["turn.started"]
        counts.append(len(push_service.signatures))

    assert counts == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("refusal", "is_kept"),
    [
        (refuse(404, "UNREGISTERED"), False),
        (refuse(403, "SENDER_ID_MISMATCH"), False),
        (refuse(400, "INVALID_ARGUMENT"), False),
        (refuse(400, "INVALID_ARGUMENT", "message.token"), False),
        (refuse(400, field="message.token"), False),
        (refuse(400, "INVALID_ARGUMENT", "message.android.ttl"), True),
        (refuse(401, "THIRD_PARTY_AUTH_ERROR"), True),
        (refuse(403), True),
        (refuse(404), True),
        ((400, ["not", "what", "FCM", "sends"]), True),
    ],
)
def test_a_device_is_removed_only_if_fcm_blames_its_token(refusal, is_kept, fcm):
    fcm.refusal = refusal

    send_pushes()

    assert (fcm.attempts, Device.objects.exists()) == (1, is_kept)


def test_a_missing_apple_key_is_logged_and_its_repair_is_soon_noticed(fcm, caplog, time_machine):
    time_machine.move_to(timezone.now())
    fcm.refusal = refuse(401, "THIRD_PARTY_AUTH_ERROR")
    for _ in range(12):
        send_pushes()
        time_machine.move_to(Device.objects.get().due_at)
    send_pushes()
    fcm.refusal = None

    time_machine.shift(6 * 60)
    send_pushes()

    assert len(fcm.pushes) == 1
    assert "THIRD_PARTY_AUTH_ERROR" in caplog.text


@pytest.mark.parametrize(("code", "tokens"), [("THIRD_PARTY_AUTH_ERROR", 1), (None, 2)])
def test_an_access_token_is_replaced_only_if_it_was_at_fault(code, tokens, fcm):
    fcm.refusal = refuse(401, code)
    send_pushes()

    with later(minutes=1):
        send_pushes()

    assert (fcm.attempts, len(fcm.tokens)) == (2, tokens)


def test_fcm_is_left_alone_for_a_minute_after_a_429(bob, fcm):
    fcm.refusal = refuse(429, "QUOTA_EXCEEDED")
    send_pushes()
    fcm.refusal = None
    ok(bob.put("/me/devices/phone", json={"fcm_token": "abc"}))

    with later(seconds=55):
        send_pushes()
    assert fcm.attempts == 1
    with later(seconds=70):
        send_pushes()
    assert len(fcm.pushes) == 1


def test_a_web_push_services_reason_is_logged_on_one_short_line(
    backend, heard, push_service, caplog
):
    backend.start_game("bob", "ada")
    push_service.refusal = 403, {"reason": "BadJwtToken", "more": "\n" * 2000}

    heard()

    [line] = [message for message in caplog.messages if "notification" in message]
    assert "BadJwtToken" in line
    assert len(line) < 600


@pytest.mark.parametrize("is_dropped", [False, True])
def test_a_firebase_key_outlives_the_secret_key(is_dropped, fcm, settings):
    settings.SECRET_KEY_FALLBACKS = ["An even earlier key", settings.SECRET_KEY]
    settings.SECRET_KEY = "A new key"
    if is_dropped:
        prune()
        settings.SECRET_KEY_FALLBACKS = []

    send_pushes()

    assert len(fcm.pushes) == 1


def test_a_firebase_key_waits_for_a_forgotten_secret_key(fcm, settings, caplog):
    earlier, settings.SECRET_KEY = settings.SECRET_KEY, "A new key"
    prune()
    send_pushes()
    assert "KINGDOM_SECRET_KEY_FALLBACKS" in caplog.text

    settings.SECRET_KEY_FALLBACKS = [earlier]
    prune()
    with later(minutes=1):
        send_pushes()

    assert len(fcm.pushes) == 1
