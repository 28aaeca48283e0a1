from games.models import Delivery, Event, Game, IdempotencyKey, LogEntry, Seat
from games.tables import retention
from tests.support import tasks
from tests.support.client import get_id, ok, refusal
from tests.support.work import later, match_tickets, run_due_work


def finish(player, game):
    ok(player.post(f"{game}/resign", headers={"Idempotency-Key": game}))
    run_due_work()


def test_an_ended_game_is_deleted_with_all_that_hangs_on_it(backend, ada, bob):
    ok(backend.post("/webhooks", json={"url": "https://hooks.invalid/"}), 201)
    ticket, _ = (ok(player.post("/tickets"), 201)["id"] for player in (ada, bob))
    match_tickets()
    game = f"/games/{ada.read(f'/tickets/{ticket}')['game']}"
    assert refusal(backend.delete(game)) == (409, "game_not_active")
    finish(ada, game)

    ok(backend.delete(game), 204)

    assert refusal(backend.get(game)) == refusal(backend.delete(game)) == (404, "not_found")
    models = (Game, Seat, LogEntry, Event, Delivery, IdempotencyKey)
    assert [model for model in models if model.objects.exists()] == []
    assert ada.read(f"/tickets/{ticket}")["game"] is None
    assert ada.read("/events")["results"] == []
    assert backend.read("/players/bob/stats")["wins"] == 1


def test_ended_games_are_kept_for_ever_unless_the_app_sets_a_time(backend, stranger, ada, game):
    finish(ada, game)
    imported = ok(backend.post("/records", json=backend.read(f"{game}/record")), 201)["id"]
    running, theirs = backend.start_game("ada", "bob"), stranger.start_game("bot:easy", None)
    ok(stranger.post(f"{theirs}/abort"))
    assert ok(backend.patch("/app", json={"keep_games_days": 7}))["keep_games_days"] == 7

    def list_kept(days):
        with later(days=days):
            tasks.prune()
        return {found["id"] for app in (backend, stranger) for found in app.read_all("/games")}

    others = {imported, get_id(running), get_id(theirs)}
    assert list_kept(6) == {get_id(game), *others}
    assert list_kept(8) == others
    assert ok(backend.patch("/app", json={"keep_games_days": 0}))["keep_games_days"] is None


def test_the_app_changes_a_games_metadata(backend, game):
    before = backend.get(game)

    changed = ok(backend.patch(game, json={"metadata": {"league": "spring"}}))

    assert changed == before.json() | {"metadata": {"league": "spring"}}
    assert ok(backend.get(game, headers={"If-None-Match": before.headers["ETag"]})) == changed
    assert ok(backend.patch(game, json={})) == changed


def test_one_run_deletes_every_expired_game_in_batches(backend, monkeypatch):
    monkeypatch.setattr(retention, "GAMES_AT_ONCE", 2)
    ok(backend.patch("/app", json={"keep_games_days": 1}))
    for _ in range(5):
        ok(backend.post(f"{backend.start_game(None, None)}/abort"))
    with later(days=2):
        retention.delete_expired_games()
    assert backend.read("/games")["results"] == []
