import io
import json

import pytest
from django.core.management import call_command

from games.models import Delivery, Event, IdempotencyKey, Ticket, Token
from tests.support import tasks
from tests.support.client import NEW_DETAILS, ok, refusal, shown
from tests.support.work import deliver_webhooks, later, run_due_work

ID, NAME, BORN = "zelda-77", "Zelda Quux", "1971-07-17"


@pytest.fixture
def zelda(backend, receiver, settings):
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = True
    ok(backend.post("/webhooks", json={"url": receiver.url}), 201)
    ok(backend.put(f"/players/{ID}", json={"name": NAME, "birth_date": BORN}), 201)
    return backend.with_token(ID)


def test_erasure_leaves_no_trace_and_opponents_keep_their_games(backend, ada, zelda, receiver):
    running, invitation = (
        backend.start_game(ID, "ada", rated=True, turn_seconds=60),
        ada.start_game("ada", ID),
    )
    ok(zelda.post("/tickets", headers={"Idempotency-Key": ID}), 201)

    for _ in range(2):
        ok(backend.delete(f"/players/{ID}"), 204)
    run_due_work()
    deliver_webhooks()

    view = ada.read(running)
    assert (view["status"], view["seats"][0]["status"]) == ("finished", "resigned")
    assert (
        view["seats"][0]["player"]
        == ada.read(running, version=3)["seats"][0]["player"]
        == shown(None, None)
    )
    assert ada.read(invitation)["seats"][1]["status"] == "open"
    assert [entry["player"]["id"] for entry in ada.read("/leaderboard")["results"]] == ["ada"]
    assert refusal(zelda.get("/me")) == (401, "unauthenticated")
    assert Ticket.objects.get().status == "cancelled"
    # This event has to tell the backend who it was, and is the last thing that does.
    [erased] = [event for event in receiver.events if event["type"] == "player.erased"]
    assert erased["data"]["player"] == ID
    for model in (Event, Delivery):
        model.objects.filter(type="player.erased").delete()
    call_command("dumpdata", stdout=(database := io.StringIO()))
    for text in (
        database.getvalue(),
        json.dumps([event for event in receiver.events if event != erased]),
        ada.get(f"{running}/record").text,
    ):
        assert '"ada"' in text
        assert not any(secret in text for secret in (ID, NAME, BORN))


def test_the_same_id_used_again_is_a_new_player(backend, ada, zelda):
    game = backend.start_game(ID, "ada")
    ok(backend.delete(f"/players/{ID}"), 204)
    run_due_work()

    newcomer = backend.add_player(ID)

    assert newcomer.read("/games")["results"] == []
    assert newcomer.read(f"/players/{ID}/stats")["games"] == 0
    assert refusal(newcomer.get(game)) == (404, "not_found")


def test_only_the_app_exports_or_erases(backend, stranger, ada, zelda):
    game = backend.start_game("ada", ID)
    ok(stranger.delete(f"/players/{ID}"), 204)

    export = backend.read(f"/players/{ID}/export")

    assert export["player"] == {
        "id": ID,
        "name": NAME,
        "birth_date": BORN,
        "guest": False,
        "banned": False,
        **NEW_DETAILS,
    }
    assert [(f"/games/{seat['game']}", seat["seat"]) for seat in export["seats"]] == [(game, 1)]
    assert ([d["type"] for d in export["deliveries"]], len(export["tokens"])) == (
        ["game.started"],
        1,
    )
    assert (
        refusal(ada.get(f"/players/{ID}/export"))
        == refusal(zelda.delete(f"/players/{ID}"))
        == (403, "forbidden")
    )


def test_old_keys_tokens_and_deliveries_are_pruned(backend, zelda):
    ok(
        zelda.post(
            "/games",
            json={"seats": [{"player": ID}, {"bot": "easy"}]},
            headers={"Idempotency-Key": "k"},
        ),
        201,
    )
    deliver_webhooks()

    for delay, counts in [
        ({"hours": 24}, [1, 1, 2]),
        ({"days": 2}, [0, 1, 2]),
        ({"days": 9}, [0, 0, 2]),
        ({"days": 31}, [0, 0, 0]),
    ]:
        with later(**delay):
            tasks.prune()
        assert [model.objects.count() for model in (IdempotencyKey, Token, Delivery)] == counts
