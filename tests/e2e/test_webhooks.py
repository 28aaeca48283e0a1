from standardwebhooks import Webhook

from tests.support.client import ok, wait_for
from tests.support.receiver import Receiver


def test_a_receiver_that_was_down_gets_every_event_and_dead_ones_delay_nothing(
    installation, receiver
):
    # No dead endpoint times out during the test, so anything that waited for one would hang.
    installation.env |= {"KINGDOM_WEBHOOKS_ALLOW_PRIVATE": "true", "KINGDOM_WEBHOOK_SECONDS": "300"}
    server = installation.listen()
    backend, neighbour = (
        installation.create_app(server),
        installation.create_app(server, "Next door"),
    )
    ada = backend.add_player("ada")
    secret = ok(backend.post("/webhooks", json={"url": receiver.url}), 201)["secret"]
    receiver.status = 503

    with Receiver() as dead:
        dead.may_answer.clear()
        for _ in range(10):
            ok(neighbour.post("/webhooks", json={"url": dead.url}), 201)
        for _ in range(3):
            neighbour.start_game("bot:random", "bot:random")
        wait_for(lambda: len(dead.requests) >= 10)

        game = backend.start_game("bot:easy", "ada")
        wait_for(lambda: ada.read(game)["legal"])
        ok(ada.post(f"{game}/resign"))
        wait_for(lambda: len(receiver.requests) >= 3)
        receiver.status = 200
        wait_for(lambda: len(receiver.events) == 3)

    assert [event["type"] for event in receiver.events] == [
        "game.started",
        "turn.started",
        "game.finished",
    ]
    assert all(
        Webhook(secret).verify(request.body, request.headers) for request in receiver.requests
    )
