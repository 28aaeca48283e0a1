"""The admin's forms, sent as a browser would send them."""

import json
import re
from html.parser import HTMLParser

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.urls import reverse

from games.models import (
    App,
    Challenge,
    Delivery,
    Game,
    Ladder,
    NotificationTexts,
    Player,
    Report,
    Webhook,
)
from tests.games.admin.test_operations import find_url, operate
from tests.support.client import ok
from tests.support.push_service import make_account
from tests.support.work import check_clocks, deliver_webhooks, from_now, later, play_rated


class OpenForm(HTMLParser):
    """The last form of a page, with the values that it showed."""

    def __init__(self, client, page):
        super().__init__()
        self.client, self.url, self.values, self.field = client, page.request["PATH_INFO"], {}, None
        self.feed(page.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.values = {}
        elif tag in ("select", "textarea"):
            self.field = given["name"]
        elif tag == "option" and ("selected" in given or self.field not in self.values):
            self.values[self.field] = [given["value"]]
        elif tag == "input" and "name" in given and given["type"] != "submit":
            values = self.values.setdefault(given["name"], [])
            if given["type"] != "checkbox":
                values.append(given.get("value", ""))
            elif "checked" in given:
                values.append(given.get("value", "on"))

    def handle_data(self, text):
        if self.lasttag == "textarea" and self.field:
            self.values[self.field], self.field = [text.strip()], None

    def send(self, **edits):
        return self.client.post(self.url, self.values | {"confirmed": 1} | edits, follow=True)


@pytest.fixture
def open_form(admin_client, backend):
    def open_(target, action=None):
        if action:
            return OpenForm(admin_client, operate(admin_client, target, action, confirmed=False))
        is_new = isinstance(target, type)
        url = find_url(target, "add") if is_new else find_url(type(target), "change", target.pk)
        return OpenForm(admin_client, admin_client.get(url))

    return open_


def test_an_apps_form_saves_only_what_was_edited(open_form, backend):
    ok(backend.patch("/app", json={"origins": ["https://a.example"], "keep_games_days": 9}))
    form = open_form(App.objects.get())
    by_api = {
        "allow_guests": True,
        "chat": "text",
        "origins": ["https://b.example"],
        "expansions": ["nomads"],
        "blocked_words": ["troll"],
    }
    ok(backend.patch("/app", json=by_api))

    assert "Select a valid" in form.send(expansion_access="x").text
    form.send(name="New", games_per_player=7, keep_games_days="", vacation_days=3)

    edited = {"name": "New", "keep_games_days": None, "vacation_days": 3}
    assert backend.read("/app").items() > (by_api | edited).items()
    assert App.objects.get().games_per_player == 7


def test_a_box_that_was_ticked_before_an_error_is_saved(open_form, admin_client, backend):
    refused = open_form(App.objects.get()).send(expansions="nomads", origins="not an origin")

    OpenForm(admin_client, refused).send(origins="https://a.example")

    assert backend.read("/app")["expansions"] == ["nomads"]


def test_a_reports_page_shows_the_players_ban(admin_client, backend, ada, bob):
    ok(bob.post("/reports", json={"player": "ada", "reason": "spam"}), 201)
    ok(backend.put("/players/ada/ban", json={"reason": "Two accounts"}), 204)

    page = admin_client.get(find_url(Report, "change", Report.objects.get().pk))

    assert "Two accounts" in page.text


def test_an_origin_or_a_word_that_is_given_twice_is_kept_once(open_form, backend):
    form = open_form(App.objects.get())
    assert "errorlist" in form.send(origins="a b").text
    assert "errorlist" in form.send(blocked_words="...").text

    form.send(origins="HTTPS://A.example/\r\nhttps://a.example", blocked_words="Troll\r\ntroll")

    app = backend.read("/app")
    assert (app["origins"], len(app["blocked_words"])) == (["https://a.example"], 1)


def test_a_new_app_gets_its_settings(open_form):
    open_form(App).send(name="Two", slug="Two", origins="https://a.example", allow_guests="on")

    app = App.objects.get(slug="two")
    assert (app.allow_guests, app.origins.get().origin) == (True, "https://a.example")


def test_sign_in_push_and_the_daily_challenge_can_be_set_up(open_form, backend):
    app, provider = App.objects.get(), {"issuer": "https://id.example", "audience": "ours"}
    ok(backend.patch("/app", json={"daily_challenge": {"setup": {"preset": "first_game"}}}))
    assert "errorlist" in open_form(app, "add_provider").send(issuer="x", audience="y").text
    for audience in ("theirs", "ours"):
        open_form(app, "add_provider").send(**provider | {"audience": audience})
    open_form(app, "remove_provider").send(provider=app.identity_providers.first().pk)
    open_form(app, "set_daily_challenge").send(bots="Easy, hard", time_zone="europe/berlin")
    account = make_account("https://tokens.example/")
    page = open_form(app, "set_up_firebase").send(key_file=json.dumps(account))

    stored = backend.read("/app")
    assert stored["identity_providers"] == [provider]
    assert stored["daily_challenge"] == {
        "bots": ["easy", "hard"],
        "time_zone": "Europe/Berlin",
        "name": None,
        "setup": {"preset": "first_game"},
    }
    assert backend.read("/app/firebase")["project_id"] == account["project_id"]
    assert "PRIVATE KEY" not in page.text + str(list(User.objects.get().logentry_set.values()))


def test_a_double_click_shows_the_one_new_key(open_form, backend):
    form = open_form(App.objects.get(), "issue_key")

    first, second = (re.findall(r"kd_app_\w{48}", form.send(scopes="read").text) for _ in range(2))

    assert first == second
    assert [key["scopes"] for key in backend.using(first[0]).read_all("/app/keys")][:-1] == [
        ["read"]
    ]
    with later(minutes=1):
        assert first[0] not in form.send(scopes="read").text


def test_a_challenge_is_created_once_started_and_cancelled(open_form, backend):
    form, times = open_form(Challenge), {"opens_at": from_now(hours=1)[:16]}
    refused = form.send(name="Kept", closes_at=from_now(hours=-1)[:16]).text
    assert ("closes in the future" in refused, 'value="Kept"' in refused) == (True, True)

    for _ in range(2):
        form.send(name="Spring", closes_at=from_now(days=1)[:16], **times)
    for action, status in (("start", "open"), ("cancel", "cancelled")):
        open_form(Challenge.objects.get(), action).send()
        assert [row["status"] for row in backend.read_all("/challenges")] == [status]


def test_editing_a_ladder_keeps_a_change_made_meanwhile(open_form, backend):
    terms = {"name": "One", "seats": 2, "turn_seconds": 60, "ends_at": from_now(days=1)}
    ok(backend.put("/ladders/one", json=terms), 201)
    form = open_form(Ladder.objects.get(), "edit")
    changed = ok(backend.put("/ladders/one", json=terms | {"rated": False}))

    form.send(name="Two")

    assert backend.read("/ladders/one") == changed | {"name": "Two"}


def test_an_operator_lets_a_ladder_be_watched(open_form, backend):
    ok(backend.put("/ladders/one", json={"name": "One", "seats": 2, "turn_seconds": 60}), 201)
    watched = {"visibility": "public", "running_scores": True}
    assert "public API" in open_form(Ladder.objects.get(), "edit").send(**watched).text
    assert backend.read("/ladders/one")["running_scores"] is False
    ok(backend.patch("/app", json={"public_api": True}))

    open_form(Ladder.objects.get(), "edit").send(**watched)

    assert watched.items() <= backend.read("/ladders/one").items()


def test_an_operator_words_an_apps_notifications(open_form, backend):
    def write(title):
        return [{"type": "turn.started", "title": title, "body": "<b>Joue</b>"}]

    def read():
        return [
            (one["language"], one["texts"]) for one in backend.read_all("/app/notification_texts")
        ]

    for title in ("À toi", "Twice"):
        page = open_form(NotificationTexts).send(language="FR", texts=json.dumps(write(title)))
    assert "has this language" in page.text
    assert read() == [("fr", write("À toi"))]

    page = open_form(NotificationTexts.objects.get(), "edit").send(texts=json.dumps(write("Va")))
    assert read() == [("fr", write("Va"))]
    assert "<b>Joue" not in page.text

    open_form(NotificationTexts.objects.get(), "remove").send()
    assert read() == []


def test_a_confirmation_is_refused_once_its_row_has_changed(open_form, backend, ada, bob):
    game = backend.start_game("ada", "bob", turn_seconds=600)
    extension = open_form(Game.objects.get(), "extend_deadline")
    ada.finish_turn(game)
    deadline = bob.read(game)["turn"]["deadline"]
    waiting = backend.start_game("ada", None, visibility="public")
    abort = open_form(Game.objects.latest("pk"), "abort")
    ok(bob.post(f"{waiting}/join"))

    page = extension.send().text
    assert ("in turn 2, with Bob" in page, "in turn 1, with Ada" in page) == (True, True)
    assert bob.read(game)["turn"]["deadline"] == deadline
    assert "has changed since" in abort.send().text
    assert bob.read(waiting)["status"] == "active"


def test_redelivering_to_a_paused_endpoint_says_when(admin_client, backend, receiver, settings):
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = True
    receiver.status, receiver.headers = 429, {"Retry-After": "600"}
    hook = f"/webhooks/{ok(backend.post('/webhooks', json={'url': receiver.url}), 201)['id']}"
    ok(backend.post(f"{hook}/test"), 202)
    deliver_webhooks()
    until = Webhook.objects.get().due_at

    for row, action in (
        (Delivery.objects.get(), "redeliver"),
        (Webhook.objects.get(), "enable_and_redeliver"),
    ):
        assert (
            f"will be sent on {until.day} {until:%b %Y, %H:%M} UTC"
            in operate(admin_client, row, action).text
        )
    assert f"{until:%H:%M:%S}" in backend.read_all(f"{hook}/deliveries")[0]["next_attempt_at"]


def test_the_log_does_not_name_a_seats_later_player_for_an_earlier_one(
    admin_client, backend, ada, bob, cy
):
    game = backend.start_game("ada", None, None, visibility="public")
    for player, step in ((bob, "join"), (bob, "leave"), (cy, "join")):
        ok(player.post(f"{game}/{step}"))

    page = admin_client.get(find_url(Game, "change", Game.objects.get().pk)).text

    log = re.findall(r'"who"><bdi>(.*?)</bdi></td>\s*<td>\s*(?:joined|left)', page)
    assert log == ["Ada", "a player who has left", "a player who has left", "Cy"]


def test_a_rating_history_is_of_one_player(admin_client, backend, stranger):
    for app in (backend, stranger):
        players = app.add_player("ada"), app.add_player("bob")
        play_rated(app.start_game("ada", "bob", rated=True, turn_seconds=60), *players)
    ada = Player.objects.filter(external_id="ada").first()

    page = admin_client.get(find_url(Player, "change", ada.pk)).text
    history = admin_client.get(re.search(r'href="([^"]+)">Its history', page)[1])

    assert [row.player for row in history.context["cl"].result_list] == [ada]


def test_a_moderator_can_judge_a_report_and_do_nothing_else(client, backend, ada, bob, cy):
    user = User.objects.create_user("moderator", is_staff=True)
    user.groups.add(Group.objects.get(name="Moderator"))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    game = backend.start_game("ada", "bob", turn_seconds=60)
    with later(minutes=2):
        check_clocks()
    for reporter, player, reason in ((cy, "ada", "spam"), (bob, "cy", "abuse")):
        ok(reporter.post("/reports", json={"player": player, "reason": reason}), 201)
    ok(bob.post("/reports", json={"player": "ada", "reason": "stalling", "game": game[7:]}), 201)
    report = Report.objects.latest("pk")

    page = client.get(find_url(Report, "change", report.pk)).text
    fields = dict(re.findall(r'field-(\w+)">(.*?)(?=class="form-row|$)', page, re.DOTALL))
    assert "1 minute a turn" in fields["game"]
    assert "Ada (ada)" in fields["time_outs"]
    assert ("spam" in fields["other_reports"], "abuse" in fields["reporters_reports"]) == (
        True,
        True,
    )
    operate(client, report, "mute", reason="Stalling")
    assert ada.read("/me")["mute"]["reason"] == "Stalling"
    others = [model for model in admin.site._registry if model is not Report]
    urls = [reverse(f"admin:{m._meta.app_label}_{m._meta.model_name}_changelist") for m in others]
    assert {client.get(url).status_code for url in urls} == {403}


def test_the_search_finds_contests_reports_and_deliveries(admin_client, backend, ada, bob):
    clock = {"name": "Spring Cup", "seats": 2, "turn_seconds": 60}
    ok(backend.put("/ladders/one", json=clock), 201)
    ok(backend.post("/tournaments", json=clock | {"rounds": 1}), 201)
    deal = {"name": "Spring", "bots": ["easy"], "closes_at": from_now(days=1)}
    ok(backend.post("/challenges", json=deal), 201)
    report = ok(bob.post("/reports", json={"player": "ada", "reason": "spam"}), 201)["id"]
    hook = ok(backend.post("/webhooks", json={"url": "https://hooks.test"}), 201)["id"]
    delivery = ok(backend.post(f"/webhooks/{hook}/test"), 202)["id"]

    def search(term):
        return re.findall(
            r'<th><a href="/admin/games/(\w+)/\d', admin_client.get("/admin/", {"q": term}).text
        )

    assert search("spring") == ["challenge", "tournament", "ladder"]
    assert (search(report), search(delivery[:8])) == (["report"], ["delivery"])
