"""Answering a support ticket: finding things, seeing how they stand, and changing them safely."""

import pytest
from django.contrib.admin.models import LogEntry as AuditEntry

from games.models import ApiKey, App, Game, Player, Report
from tests.games.admin.test_operations import find_url, list_ids, operate
from tests.support.client import get_id, ok
from tests.support.work import check_clocks, later, run_due_work

INLINES = {
    f"{inline}-{count}_FORMS": 0
    for inline in ("origins", "keys", "identity_providers")
    for count in ("TOTAL", "INITIAL")
}


def test_one_search_finds_a_player_game_app_key_or_invite_code(support, backend, ada):
    table, key = ok(ada.create_game("ada", None), 201), ApiKey.objects.get()
    game, player = Game.objects.get(), Player.objects.get()
    wanted = {
        "ada": player,
        " aD": player,
        table["id"].upper(): game,
        table["id"][:8]: game,
        table["invite_code"].lower(): game,
        key.app.slug: key.app,
        str(key): key,
    }

    for term, row in wanted.items():
        assert find_url(type(row), "change", row.pk) in support.get("/admin/", {"q": term}).text, (
            term
        )
    assert "Nothing was found" in support.get("/admin/", {"q": "\0<zzz>"}).text
    assert support.get(find_url(ApiKey), {"q": str(key)}).context["cl"].result_count == 1


def test_a_search_shows_only_what_its_user_may_view(support, ada, django_user_model):
    django_user_model.objects.get().groups.clear()

    assert "Nothing was found" in support.get("/admin/", {"q": "ada"}).text


def test_a_players_page_tells_their_story_and_not_a_namesakes(
    admin_client, backend, stranger, ada, bob
):
    stranger.add_player("ada")
    stranger.start_game("ada", "bot:easy")
    game = backend.start_game("ada", "bob", rated=True, turn_seconds=60)
    ok(bob.post(f"{game}/resign"))
    ok(bob.post("/reports", json={"player": "ada", "reason": "cheating"}), 201)
    run_due_work()
    player = Player.objects.filter(external_id="ada").earliest("pk")

    page = operate(admin_client, player, "mute")

    assert (
        list_ids(page)
        == list_ids(admin_client.get(find_url(Game), {"player": player.pk}))
        == [get_id(game)]
    )
    for fact in (
        "1138, rank 1",
        "rating +138",
        ">cheating<",
        "<bdi>Mute, until it is lifted</bdi>",
    ):
        assert fact in page.text
    assert "<b><bdi>Mute, until it is lifted</bdi></b>" in admin_client.get("/admin/").text
    assert list_ids(admin_client.get(find_url(Game), {"player": "x"})) == []


def test_the_list_of_games_shows_who_is_to_move_and_a_paused_clock(support, backend, ada, bob):
    backend.start_game("ada", "bob", turn_seconds=600)
    ok(backend.patch("/app", json={"clocks_paused": True}))
    check_clocks()

    listed = support.get(find_url(Game)).text

    for fact in ("<bdi>Bob</bdi>", 'to_move">Ada<', 'clock">Paused<'):
        assert fact in listed
    assert "Paused by the app" in support.get(find_url(App)).text
    assert "<b>1</b> app with paused clocks" in support.get("/admin/").text


@pytest.mark.parametrize(
    ("action", "answers"),
    [("mute", {}), ("ban", {}), ("erase", {}), ("rename", {"name": "Eve"}), ("revoke", {})],
)
def test_an_operation_that_changes_nothing_does_not_say_done(admin_client, ada, action, answers):
    row = (ApiKey if action == "revoke" else Player).objects.get()

    first, second = (operate(admin_client, row, action, **answers).text for _ in range(2))

    assert (": done" in first, ": done" in second, "nothing changed" in second) == (
        True,
        False,
        True,
    )
    assert AuditEntry.objects.count() == 1


def test_a_confirmation_needs_its_own_fresh_ticket(admin_client, ada):
    form = {"action": "ban", "_selected_action": Player.objects.get().pk}
    ticket = admin_client.post(find_url(Player), form).context["form"]["ticket"].value()

    with later(hours=13):
        pages = [
            admin_client.post(find_url(Player), form | {"confirmed": 1, "ticket": t})
            for t in (ticket, "x")
        ]

    assert ["too old" in page.text for page in pages] == [True, True]
    assert ada.get("/me").is_success


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"slug": "Acme"}, "already exists"),
        ({"games_per_player": 0}, "greater than or equal to 1"),
        ({"requests_per_minute": 0}, "greater than or equal to 1"),
    ],
)
def test_the_form_of_an_app_refuses_what_it_could_not_keep(admin_client, changes, error):
    App.objects.create(slug="acme", name="Acme")
    form = {"name": "New", "slug": "new", "chat": "off", **INLINES} | changes

    assert error in admin_client.post(find_url(App, "add"), form).text
    assert App.objects.count() == 1


def test_a_stored_limit_of_0_shows_as_none(admin_client):
    app = App.objects.create(slug="acme", name="Acme", games_per_player=0)

    form = admin_client.get(find_url(App, "change", app.pk)).context["adminform"].form

    assert form["games_per_player"].value() is None


def test_a_page_offers_only_the_operations_that_suit_its_row(admin_client, backend, ada, bob):
    def list_buttons(row):
        page = admin_client.get(find_url(type(row), "change", row.pk))
        return [name for name, _ in page.context["operations"]]

    backend.start_game("ada", "bob")
    ok(bob.post("/reports", json={"player": "ada", "reason": "spam"}), 201)
    rows = [Player.objects.get(external_id="ada"), Report.objects.get(), Game.objects.get()]
    before = [list_buttons(row) for row in rows]

    operate(admin_client, rows[1], "ban")
    run_due_work()

    assert before == [
        ["rename", "mute", "ban", "void_games", "erase"],
        ["dismiss", "rename", "mute", "ban"],
        ["abort", "hand_to_bot", "retry", "compare", "reveal"],
    ]
    assert [list_buttons(row) for row in rows] == [
        ["rename", "unban", "void_games", "erase"],
        ["reopen"],
        ["compare", "reveal"],
    ]
