import pytest

from games.models import Delivery, Message, Report
from games.moderation import reports
from tests.support.client import get_id, graphql_code, ok, refusal
from tests.support.work import deliver_webhooks, later, run_due_work

FORBIDDEN = (403, "forbidden")
MESSAGES = (
    "query($id: ID!) { game(id: $id) { messages { edges { node { text player { id } } } } } }"
)


@pytest.fixture(autouse=True)
def chat(backend):
    ok(backend.patch("/app", json={"chat": "text"}))


def say(player, game, text="Hi", **headers):
    return player.post(f"{game}/messages", json={"text": text}, headers=headers)


def read(player, game):
    return [message["text"] for message in player.read_all(f"{game}/messages")]


def hear(player):
    events = [e for e in player.read_all("/events", limit=1) if e["type"] == "message.sent"]
    return [event["data"]["message"]["text"] for event in events]


def test_chat_is_off_by_default(stranger):
    eve = stranger.add_player("eve")
    game = eve.start_game("eve", "bot:easy")

    assert eve.read("/me")["app"]["chat"] == "off"
    assert refusal(eve.post(f"{game}/messages", json={"phrase": "hello"})) == FORBIDDEN
    assert refusal(eve.get(f"{game}/messages")) == FORBIDDEN


def test_with_phrases_only_those_of_the_rules_can_be_said(backend, ada, bob, game):
    ok(backend.patch("/app", json={"chat": "phrases"}))
    words = {
        p["name"]: p["text"]
        for p in bob.get("/rules", headers={"Accept-Language": "de"}).json()["phrases"]
    }

    sent = ok(ada.post(f"{game}/messages", json={"phrase": "Good_Luck"}), 201)

    assert bob.read_all(f"{game}/messages") == [sent]
    assert (words[sent["phrase"]], sent["text"], sent["seat"]) == ("Viel Glück!", None, 0)
    assert refusal(say(ada, game)) == FORBIDDEN


@pytest.mark.parametrize(
    "body", [{}, {"phrase": "boo"}, {"phrase": "hello", "text": "Hi"}, {"text": "a" * 501}]
)
def test_a_bad_message_is_refused(ada, game, body):
    assert refusal(ada.post(f"{game}/messages", json=body)) == (400, "invalid_request")


def test_a_message_reaches_both_apis_the_feed_and_webhooks(
    backend, ada, bob, game, receiver, settings
):
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = True
    ok(backend.post("/webhooks", json={"url": receiver.url, "events": ["message.sent"]}), 201)
    send = 'mutation($id: ID!) { sendMessage(gameId: $id, input: {text: "<b>"}) { id } }'

    ada.query(send, id=get_id(game))
    deliver_webhooks()

    assert read(bob, game) == read(backend, game) == hear(bob) == ["<b>"]
    edges = bob.query(MESSAGES, id=get_id(game))["game"]["messages"]["edges"]
    assert edges == [{"node": {"text": "<b>", "player": {"id": "ada"}}}]
    [data] = [event["data"] for event in receiver.events]
    assert (data["player"], data["players"], data["message"]["text"]) == ("ada", ["bob"], "<b>")


def test_messages_stay_out_of_the_log_and_the_record(backend, ada, bob, game):
    before = ada.read(game)
    ok(say(ada, game, "A secret"), 201)
    assert ada.read(game) == before

    ok(bob.post(f"{game}/resign"))
    run_due_work()

    ok(say(bob, game, "Another secret"), 201)
    assert "secret" not in ada.get(f"{game}/record").text + ada.get(f"{game}/log").text


def test_spectators_and_the_invited_neither_read_nor_write(ada, bob, cy):
    game = ada.start_game("ada", "bob", visibility="public")
    ok(say(ada, game), 201)

    for outsider in (bob, cy):
        assert (
            refusal(say(outsider, game)) == refusal(outsider.get(f"{game}/messages")) == FORBIDDEN
        )
        assert graphql_code(outsider.graphql(MESSAGES, id=get_id(game))) == "forbidden"
        assert hear(outsider) == []


def test_a_retry_is_one_message_and_uses_up_nothing(ada, bob, game, settings):
    settings.KINGDOM_MESSAGES_PER_MINUTE = 1
    key = {"Idempotency-Key": "once"}

    assert ok(say(ada, game, **key), 201) == ok(say(ada, game, **key), 201)
    assert hear(bob) == ["Hi"]
    assert refusal(say(ada, game, "Other", **key)) == (422, "idempotency_key_reused")


def test_messages_have_a_rate_and_a_cap(ada, bob, game, settings):
    settings.KINGDOM_MESSAGES_PER_MINUTE, settings.KINGDOM_MAX_MESSAGES = 2, 3

    answers = [say(ada, game) for _ in range(3)]

    assert [answer.status_code for answer in answers] == [201, 201, 429]
    assert 0 < int(answers[2].headers["Retry-After"]) <= 60
    ok(say(bob, game), 201)
    with later(seconds=61):
        assert [say(ada, game).status_code for _ in range(2)] == [201, 409]


def test_no_message_crosses_a_block_and_its_author_cannot_tell(backend, ada, bob, cy):
    game = backend.start_game("ada", "bob", "cy")
    ok(say(ada, game, "Ada before"), 201)
    ok(say(bob, game, "Bob before"), 201)
    ok(ada.put("/me/blocks/bob"), 204)

    ok(say(bob, game, "Bob during"), 201)
    ok(say(ada, game, "Ada during"), 201)

    assert read(ada, game) == ["Ada during", "Ada before"]
    assert read(bob, game) == ["Bob during", "Bob before", "Ada before"]
    assert (hear(ada), hear(bob), len(hear(cy))) == ([], ["Ada before"], 4)
    ok(ada.delete("/me/blocks/bob"), 204)
    assert "Bob during" not in read(ada, game)


def test_messages_go_everywhere_with_their_author(backend, ada, bob, game):
    ok(backend.post("/webhooks", json={"url": "https://hooks.invalid/"}), 201)
    first = ok(say(ada, game, "Rude"), 201)
    ok(say(ada, game, "Ruder"), 201)
    ok(say(bob, game, "Stop"), 201)
    ok(bob.post("/reports", json={"player": "ada", "reason": "abuse", "message": first["id"]}), 201)
    assert len(backend.read("/players/ada/export")["messages"]) == 2

    ok(backend.delete("/players/ada"), 204)

    assert read(bob, game) == hear(backend) == ["Stop"]
    assert hear(bob) == []
    assert [report["quote"] for report in backend.read_all("/reports")] == ["Rude"]
    reports.close(Report.objects.all(), "dismissed")
    assert "Rude" not in backend.get("/players/bob/export").text + backend.get("/reports").text
    assert Delivery.objects.filter(type="message.sent").count() == 1


def test_messages_go_with_their_game(backend, ada, game):
    ok(say(ada, game), 201)
    ok(backend.post(f"{game}/abort"))

    ok(backend.delete(game), 204)

    assert not Message.objects.exists()


def test_a_third_player_learns_of_no_block(backend, ada, bob, cy):
    game = backend.start_game("ada", "bob", "cy")
    ok(say(ada, game), 201)
    ok(bob.put("/me/blocks/ada"), 204)
    ok(say(ada, game), 201)

    def list_told(events):
        return [event["data"]["players"] for event in events if event["type"] == "message.sent"]

    assert list_told(backend.read_all("/events")) == [["bob", "cy"], ["cy"]]
    for events in (cy.read_all("/events"), backend.read("/players/cy/export")["events"]):
        assert list_told(events) == [["cy"], ["cy"]]


def test_a_player_reads_nothing_from_before_they_came(backend, ada, bob, cy):
    dan = backend.add_player("dan")
    table = ada.start_game("ada", None, "cy", None, visibility="public")
    ok(bob.post(f"{table}/join"))
    early = ok(say(ada, table, "Before"), 201)
    ok(bob.post(f"{table}/leave"))
    for newcomer in (dan, cy):
        ok(newcomer.post(f"{table}/join"))

    ok(say(ada, table, "After"), 201)

    assert [read(player, table) for player in (dan, cy, ada)] == [
        ["After"],
        ["After"],
        ["After", "Before"],
    ]
    complaint = {"player": "ada", "reason": "spam", "message": early["id"]}
    assert refusal(dan.post("/reports", json=complaint)) == (404, "not_found")
