import re

import pytest
from django.contrib.admin.models import LogEntry as AuditEntry
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from games.models import ApiKey, App, Delivery, Game, LogEntry, Player, Seat, Token, Webhook
from tests.support.client import get_id, ok, refusal
from tests.support.work import deliver_webhooks, later, run_due_work

MODELS = [App, ApiKey, Player, Token, Game, Seat, LogEntry, Webhook, Delivery]
SCRIPT = "<script>alert(1)</script>"


def find_url(model, view="changelist", *args):
    return reverse(f"admin:games_{model._meta.model_name}_{view}", args=args)


def operate(client, row, action, confirmed=True, times=1, **answers):
    """Ask for an operation, and confirm it so many times. Gives the last page."""
    form = {"action": action, "_selected_action": row.pk}
    page = client.post(find_url(type(row)), form, follow=True)
    ticket = re.findall(r'name="ticket" value="([^"]+)"', page.text)
    for _ in range(times * confirmed):
        sent = form | answers | {"confirmed": 1, "ticket": ticket}
        page = client.post(find_url(type(row)), sent, follow=True)
    return page


def list_ids(page):
    return re.findall(r'<code title="([0-9a-f-]{36})"', page.text)


@pytest.fixture
def everything(backend, ada, bob):
    ok(backend.post("/webhooks", json={"url": "https://hooks.test"}), 201)
    ok(backend.put("/players/ada", json={"name": SCRIPT}))
    backend.with_token("ada")
    return backend.start_game(
        "ada", "bob", turn_seconds=600, setup={"cards": ["grass", "desert"]}, metadata={"a": SCRIPT}
    )


@pytest.mark.parametrize("model", MODELS)
def test_support_can_read_each_model_and_sees_no_secret_or_script(support, everything, model):
    secrets = [
        bytes(Game.objects.get().seed).hex(),
        "holds desert",
        ApiKey.objects.get().digest,
        Webhook.objects.get().secret,
        SCRIPT,
    ]

    for url in (
        find_url(model),
        find_url(model, "change", model.objects.order_by("pk").first().pk),
    ):
        response = support.get(url)

        assert response.status_code == 200
        assert not any(secret in response.text for secret in secrets)


def test_the_page_of_a_running_game_is_the_same_whatever_is_hidden(admin_client, everything):
    game = Game.objects.get()

    def read_page():
        return re.sub(
            r'name="csrfmiddlewaretoken" value="\w+"',
            "",
            admin_client.get(find_url(Game, "change", game.pk)).text,
        )

    before = read_page()
    Game.objects.update(seed=b"x" * 32, setup=game.setup | {"cards": ["grass", "forest"]})

    assert read_page() == before


def test_support_can_change_nothing(support, backend, everything):
    for row, action in [
        (Game.objects.get(), "abort"),
        (Game.objects.get(), "reveal"),
        (App.objects.get(), "issue_key"),
        (Player.objects.first(), "erase"),
    ]:
        operate(support, row, action)

    assert (
        support.post(find_url(App, "change", App.objects.get().pk), {"name": "X"}).status_code
        == 403
    )
    assert not AuditEntry.objects.exists()
    assert backend.read(everything)["status"] == "active"


def test_hidden_cards_need_a_permission_of_their_own_and_leave_an_audit_entry(support, everything):
    user, game = User.objects.get(username="support"), Game.objects.get()
    user.user_permissions.add(Permission.objects.get(codename="change_game"))
    assert "holds desert" not in operate(support, game, "reveal").text

    user.user_permissions.add(Permission.objects.get(codename="view_secrets"))
    page = operate(support, game, "reveal").text

    assert "Seat 1 holds desert" in page
    assert bytes(game.seed).hex() in page
    assert AuditEntry.objects.get().change_message == "Reveal hidden cards"


def test_the_log_cannot_be_edited_there(admin_client, game):
    pk = LogEntry.objects.first().pk

    for view, args in (("add", []), ("change", [pk]), ("delete", [pk])):
        assert admin_client.post(find_url(LogEntry, view, *args)).status_code == 403


def test_a_key_is_shown_once_and_can_be_revoked(admin_client, backend):
    response = operate(admin_client, App.objects.get(), "issue_key", scopes="play")
    [secret] = re.findall(r"kd_app_\w{48}", response.text)
    assert backend.using(secret).get("/me").is_success
    assert secret not in str([admin_client.cookies, *AuditEntry.objects.values()])

    operate(admin_client, ApiKey.objects.latest("pk"), "revoke")

    assert refusal(backend.using(secret).get("/me")) == (401, "unauthenticated")


def test_a_ban_forfeits_and_refuses_and_erasure_leaves_no_id_in_the_audit(
    admin_client, backend, ada, bob, game
):
    player = Player.objects.get(external_id="ada")

    operate(admin_client, player, "ban")
    assert bob.read(game)["seats"][0]["status"] == "resigned"
    assert refusal(ada.get("/me")) == refusal(backend.create_game("ada", None)) == (403, "banned")
    operate(admin_client, player, "unban")
    assert ada.read("/me")["id"] == "ada"
    operate(admin_client, player, "erase")

    assert refusal(ada.get("/me")) == (404, "not_found")
    assert [entry.object_repr for entry in AuditEntry.objects.all()] == [f"player {player.pk}"] * 3


def test_operations_on_a_game_ask_first_and_go_into_its_log(admin_client, ada, everything):
    game, deadline = Game.objects.get(), Game.objects.get().deadline
    assert "no way back" in operate(admin_client, game, "abort", confirmed=False).text
    refused = operate(admin_client, game, "hand_to_bot", seat=4, bot="easy").text
    assert "Select a valid choice" in refused
    assert "Seat 1: Bob (bob)" in refused
    assert not AuditEntry.objects.exists()

    operate(admin_client, game, "extend_deadline", times=2, seconds=60)
    assert (Game.objects.get().deadline - deadline).total_seconds() == 60
    operate(admin_client, game, "hand_to_bot", seat=0, bot="random")
    assert " - played by the random bot" in admin_client.get(find_url(Game)).text
    run_due_work()
    operate(admin_client, game, "abort")

    log = ada.read_all(f"{everything}/log")
    assert [entry["type"] for entry in log if entry["by"] == "operator"] == [
        "clock_extended",
        "replaced",
        "aborted",
    ]
    assert AuditEntry.objects.count() == 3


def test_stuck_games_are_counted_found_and_retried(admin_client, backend, game):
    stuck = backend.start_game("bot:easy", "ada")
    row = Game.objects.latest("pk")
    Game.objects.filter(pk=row.pk).update(failures=5)

    assert "<b>1</b> game with overdue work" in admin_client.get("/admin/").text
    assert list_ids(admin_client.get(find_url(Game), {"stuck": "yes"})) == [get_id(stuck)]
    operate(admin_client, row, "retry")
    assert "<b>0</b> games with overdue work" in admin_client.get("/admin/").text


def test_games_are_found_by_id_player_or_app(admin_client, backend, stranger, game):
    other = stranger.start_game(None, None)

    def search(term):
        return list_ids(admin_client.get(find_url(Game), {"q": term}))

    assert search(f" {get_id(game)} ") == search("bob") == [get_id(game)]
    assert search(stranger.read("/app")["id"]) == [get_id(other)]
    assert search("nobody") == []


def test_comparing_finds_damage_and_a_damaged_game_still_has_its_page(admin_client, ada, game):
    ok(ada.play(game, "E4"))
    ok(ada.post(f"{game}/resign"))
    run_due_work()
    row = Game.objects.get()
    assert "exactly what is stored" in operate(admin_client, row, "compare").text

    Game.objects.update(result={"seats": []})
    assert "The stored result" in operate(admin_client, row, "compare").text
    with connection.cursor() as cursor:
        cursor.execute("UPDATE games_logentry SET target = 'A7' WHERE target = 'E4'")

    for response in (
        operate(admin_client, row, "compare"),
        admin_client.get(find_url(Game, "change", row.pk)),
    ):
        assert "Entry 4 breaks the rule wrong_terrain" in response.text


def test_a_delivery_shows_its_error_and_can_be_sent_again(
    admin_client, backend, receiver, settings
):
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE, receiver.status = True, 410
    hook = ok(backend.post("/webhooks", json={"url": receiver.url}), 201)
    ok(backend.post(f"/webhooks/{hook['id']}/test"), 202)
    deliver_webhooks()
    for model in (Delivery, Webhook):
        assert "answered 410" in admin_client.get(find_url(model), {"q": hook["id"][:8]}).text
    receiver.status = 200

    for row, action in (
        (Webhook.objects.get(), "enable_and_redeliver"),
        (Delivery.objects.get(), "redeliver"),
    ):
        operate(admin_client, row, action)
        deliver_webhooks()

    assert [request.status for request in receiver.requests] == [410, 200, 200]


@pytest.mark.parametrize("model", MODELS)
def test_a_lists_queries_do_not_grow(admin_client, backend, everything, model):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            admin_client.get(find_url(model))
        return len(queries)

    few = count_queries()
    for name in ("dee", "eve"):
        backend.add_player(name).start_game(name, "bot:easy")
        backend.with_token(name)

    assert count_queries() == few


def test_log_in_attempts_are_throttled(client, admin_user):
    def log_in(password):
        return client.post("/admin/login/", {"username": "admin", "password": password}).status_code

    assert [log_in("wrong") for _ in range(5)] + [log_in("password")] == [200] * 4 + [429] * 2
    with later(minutes=16):
        assert log_in("password") == 302
