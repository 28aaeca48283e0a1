import pytest

from games.models import Player
from games.moderation import voiding
from tests.support.client import ok, refusal
from tests.support.work import from_now, later, match_tickets, play_rated, run_moderation


@pytest.fixture
def report(ada, bob):
    return (
        f"/reports/{ok(bob.post('/reports', json={'player': 'ada', 'reason': 'spam'}), 201)['id']}"
    )


def read_ratings(backend, **query):
    return {r["player"]["id"]: r["rating"] for r in backend.read_all("/leaderboard", **query)}


def test_a_mute_tells_its_player_why_and_ends_by_itself(backend, ada, bob, game):
    ok(backend.patch("/app", json={"chat": "text"}))
    terms = {"until": from_now(hours=1).replace("+00:00", "Z"), "reason": "Insults"}
    ok(backend.put("/players/ada/mute", json=terms), 204)
    run_moderation()

    refused = ada.post(f"{game}/messages", json={"text": "Hi"})
    assert (refusal(refused), refused.json()["params"]) == ((403, "muted"), terms)
    assert ada.read("/me")["mute"].items() > terms.items()
    assert bob.read("/players/ada")["mute"] is None
    with later(hours=2):
        run_moderation()
    ok(ada.post(f"{game}/messages", json={"text": "Hi"}), 201)


def test_a_ban_tells_only_its_player_why_and_ends_by_itself(backend, ada, bob):
    ok(backend.put("/players/ada/ban", json={"until": from_now(hours=1), "reason": "Bots"}), 204)

    assert ada.get("/me").json()["params"]["reason"] == "Bots"
    assert "Bots" not in bob.create_game("bob", "ada").text
    with later(hours=2):
        run_moderation()
    assert ada.read("/me")["id"] == "ada"
    assert backend.read("/events")["results"][-1]["type"] == "player.unbanned"


@pytest.mark.parametrize("kind", ["ban", "mute"])
def test_new_terms_replace_the_old_and_a_past_end_is_refused(backend, ada, kind):
    path = f"/players/ada/{kind}"
    assert backend.put(path, json={"until": from_now(hours=-1)}).status_code == 400
    ok(backend.put(path, json={"until": from_now(hours=1)}), 204)
    ok(backend.put(path), 204)
    with later(hours=2):
        run_moderation()

    assert backend.read("/players/ada")[kind]["until"] is None
    ok(backend.delete(path), 204)
    assert backend.read("/players/ada")[kind] is None


@pytest.mark.parametrize(
    ("status", "effect"),
    [
        ("dismissed", ("Ada", False, False)),
        ("renamed", ("Player", False, False)),
        ("muted", ("Ada", True, False)),
        ("banned", ("Ada", False, True)),
    ],
)
def test_a_reports_status_does_what_it_says(backend, report, status, effect):
    for _ in range(2):
        assert ok(backend.patch(report, json={"status": status}))["status"] == status

    player = backend.read("/players/ada")
    assert (player["name"], bool(player["mute"]), player["banned"]) == effect
    assert backend.read_all("/reports", status="open") == []


def test_a_closed_report_must_be_reopened_for_another_verdict(backend, report):
    assert backend.patch(report, json={"status": "dismissed", "name": "X"}).status_code == 400
    ok(backend.patch(report, json={"status": "dismissed"}))

    assert refusal(backend.patch(report, json={"status": "banned"})) == (409, "report_closed")
    ok(backend.patch(report, json={"status": "open"}))
    ok(backend.patch(report, json={"status": "banned", "reason": "Spam"}))
    assert backend.read("/players/ada")["ban"]["reason"] == "Spam"


@pytest.mark.parametrize("is_deleted", [False, True])
def test_voiding_gives_back_what_was_lost_once(backend, ada, bob, cy, monkeypatch, is_deleted):
    monkeypatch.setattr(voiding, "GAMES_AT_ONCE", 1)
    play_rated(backend.start_game("bob", "cy", rated=True, turn_seconds=60), bob, cy)
    before = read_ratings(backend)
    games = [backend.start_game("ada", "bob", rated=True, turn_seconds=60) for _ in range(2)]
    for game in games:
        play_rated(game, ada, bob)
    assert read_ratings(backend)["bob"] < before["bob"]
    if is_deleted:
        ok(backend.delete(games[0]), 204)

    for _ in range(2):
        ok(backend.post("/players/ada/void_games"), 202)
        run_moderation()

    assert read_ratings(backend) == before | {"ada": 1000}
    assert [row["rank"] for row in backend.read_all("/leaderboard")] == [1, 2, 3]
    assert bob.read(games[1])["not_counted_reason"] == "voided"
    history = bob.read_all("/players/bob/ratings")
    assert [entry["voided"] for entry in history] == [True] * 4 + [False]
    assert history[0]["rating"] == 1000 + sum(entry["change"] for entry in history)


def test_voiding_reaches_a_ladder_and_a_cheat_who_has_deleted_their_account(backend, ada, bob):
    ok(backend.put("/ladders/one", json={"name": "One", "seats": 2, "turn_seconds": 60}), 201)
    for player in (ada, bob):
        ok(player.post("/tickets", json={"ladder": "one"}), 201)
    match_tickets()
    play_rated(f"/games/{ada.read_all('/games')[0]['id']}", ada, bob)
    assert read_ratings(backend, ladder="one")["bob"] < 1000

    ok(backend.post("/players/ada/void_games"), 202)
    ok(backend.delete("/players/ada"), 204)
    run_moderation()

    assert read_ratings(backend) == read_ratings(backend, ladder="one") == {"bob": 1000}


@pytest.mark.parametrize("order", [("ada", "bob"), ("bob", "ada")])
def test_two_cheats_can_be_voided_in_either_order(backend, ada, bob, order):
    for _ in range(2):
        play_rated(backend.start_game("ada", "bob", rated=True, turn_seconds=60), ada, bob)

    for name in order * 2:
        ok(backend.post(f"/players/{name}/void_games"), 202)
        run_moderation()

    assert read_ratings(backend) == {"ada": 1000, "bob": 1000}


@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_erased_cheat_is_voided_after_the_opponent_unless_the_game_is_gone(
    backend, ada, bob, is_deleted
):
    play_rated(game := backend.start_game("ada", "bob", rated=True, turn_seconds=60), ada, bob)
    cheat, after_loss = Player.objects.get(external_id="ada"), read_ratings(backend)["bob"]
    ok(backend.delete("/players/ada"), 204)
    ok(backend.post("/players/bob/void_games"), 202)
    run_moderation()
    if is_deleted:
        ok(backend.delete(game), 204)

    for _ in range(2):
        voiding.void_games(cheat)
        run_moderation()

    assert read_ratings(backend) == {"bob": after_loss if is_deleted else 1000}


@pytest.mark.parametrize(("kind", "status"), [("ban", "banned"), ("mute", "muted")])
@pytest.mark.parametrize(("days", "reason"), [(None, "Old"), (3, "Old"), (1, "New")])
def test_a_verdict_never_shortens_a_sanction(backend, report, kind, status, days, reason):
    old = {"reason": "Old", "until": days and from_now(days=days)}
    ok(backend.put(f"/players/ada/{kind}", json=old), 204)
    ok(backend.patch(report, json={"status": "open"}))

    verdict = {"status": status, "reason": "New", "until": from_now(days=2)}
    assert ok(backend.patch(report, json=verdict))["status"] == status

    assert backend.read("/players/ada")[kind]["reason"] == reason


@pytest.mark.parametrize("status", ["banned", "muted"])
def test_no_reason_is_stored_on_an_erased_player(backend, report, status):
    ok(backend.delete("/players/ada"), 204)

    ok(backend.patch(report, json={"status": status, "reason": "Ada Lovelace was rude"}))

    erased = Player.objects.get(external_id=None)
    assert (bool(erased.banned_at or erased.muted_at), erased.ban_reason + erased.mute_reason) == (
        True,
        "",
    )


@pytest.mark.parametrize(
    ("scopes", "shown"),
    [
        (["play"], []),
        (["moderate"], ["reported"]),
        (["play", "manage"], ["deliveries"]),
        (["read"], ["reported", "deliveries"]),
    ],
)
def test_an_export_holds_only_what_its_key_may_read(
    backend, nobody, report, receiver, settings, scopes, shown
):
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = True
    ok(backend.post("/webhooks", json={"url": receiver.url}), 201)
    backend.start_game("ada", "bob")
    key = nobody.using(ok(backend.post("/app/keys", json={"scopes": scopes}), 201)["key"])

    export = key.read("/players/ada/export")

    assert [name for name in ("reported", "deliveries") if export[name]] == shown
