"""An app's own texts and languages for notifications."""

import json

import pytest

from games.push import wording
from tests.support.client import ok, pointers, refusal
from tests.support.work import send_pushes

TEXTS = "/app/notification_texts"


def put(backend, language, title="Hi", body="From {name}", kind="friend.requested"):
    texts = [{"type": kind, "title": title, "body": body}]
    return backend.put(f"{TEXTS}/{language}", json={"texts": texts})


@pytest.fixture
def notify(push_service, ada, bob):
    """Ada asks to be Bob's friend. This gives what his phone, in that language, is sent."""

    def send(language="en"):
        ok(push_service.register(bob, "phone", language=language), 201)
        ok(ada.post("/me/friends", json={"player": "bob"}), 201)
        send_pushes()
        [push] = push_service.pushes
        return push.payload

    return send


@pytest.mark.parametrize(
    ("own", "device", "title"),
    [
        (["en"], "en-GB", "en"),
        (["fr"], "fr_CA", "fr"),
        (["pt", "pt-BR"], "pt-br", "pt-BR"),
        (["zh", "zh-Hant"], "zh-Hant-TW", "zh-Hant"),
        (["de"], "de-AT", "de"),
        (["en"], "ja", "en"),
        (["en", "de-CH"], "de-AT", "Eine Freundschaftsanfrage"),
        (["pt-BR"], "pt", "A friend request"),
    ],
)
def test_a_device_gets_the_closest_language_that_has_words(backend, notify, own, device, title):
    for language in own:
        ok(put(backend, language, title=language), 201)

    assert notify(device)["title"] == title


def test_other_types_other_apps_and_deleted_texts_change_nothing(backend, stranger, notify):
    ok(put(stranger, "fr"), 201)
    ok(put(backend, "fr", kind="message.sent"), 201)
    ok(put(backend, "en"), 201)
    ok(backend.delete(f"{TEXTS}/EN"), 204)

    assert notify("fr")["body"] == "Ada would like to be your friend."


def test_texts_and_names_stay_text(backend, notify):
    ok(backend.put("/players/ada", json={"name": r"{name} \1"}))
    ok(put(backend, "en", "{name}!", "{0} {name.upper} %s {{ {name}"), 201)

    sent = notify()

    assert sent["title"] == r"{name} \1!"
    assert sent["body"] == r"{0} {name.upper} %s {{ {name} \1"


def test_the_longest_texts_fit_into_a_push_message(backend, notify, settings):
    ok(backend.put("/players/ada", json={"name": "🏰" * settings.KINGDOM_MAX_NAME_LENGTH}))
    ok(put(backend, "en", "{name}".ljust(50, "🏰"), "{name}".ljust(200, "🏰")), 201)

    # A message through FCM has both texts twice.
    assert 2 * len(json.dumps(notify(), ensure_ascii=False).encode()) < 4000


@pytest.mark.parametrize(
    ("text", "pointer"),
    [
        ({"kind": "player.banned"}, "/texts/0/type"),
        ({"kind": "turn.started"}, "/texts/0"),
        ({"body": "{name}{name}"}, "/texts/0"),
        ({"title": " "}, "/texts/0/title"),
        ({"title": "x" * 51}, "/texts/0/title"),
        ({"body": "x" * 201}, "/texts/0/body"),
        ({"language": "french"}, "/language"),
    ],
)
def test_a_bad_text_is_refused(backend, text, pointer):
    assert pointers(put(backend, **{"language": "fr"} | text)) == [pointer]


@pytest.mark.parametrize(("part", "most"), [("title", 50), ("body", 200)])
def test_a_long_text_is_told_its_limit_in_characters(backend, part, most):
    answer = put(backend, "fr", **{part: "x" * 600})

    assert f"at most {most} characters" in answer.json()["detail"]


def test_an_app_has_a_limited_number_of_languages(backend, monkeypatch):
    monkeypatch.setattr(wording, "MAX_LANGUAGES", 1)
    ok(put(backend, "pt_BR"), 201)

    replaced = ok(put(backend, "pt-br", kind="message.sent"))

    assert refusal(put(backend, "fr")) == (409, "quota_reached")
    assert backend.read_all(TEXTS) == [backend.read(f"{TEXTS}/pt-BR")] == [replaced]
    assert [text["type"] for text in replaced["texts"]] == ["message.sent"]


def test_over_graphql(backend):
    texts = '{texts: [{type: TURN_STARTED, title: "À toi", body: "Joue !"}]}'

    backend.query(
        f'mutation {{ putNotificationTexts(language: "fr", input: {texts}) {{ language }} }}'
    )

    listed = backend.query("{ notificationTexts { edges { node { texts { title } } } } }")
    assert listed["notificationTexts"]["edges"] == [{"node": {"texts": [{"title": "À toi"}]}}]
    backend.query('mutation { deleteNotificationTexts(language: "fr") }')
    assert refusal(backend.get(f"{TEXTS}/fr")) == (404, "not_found")
