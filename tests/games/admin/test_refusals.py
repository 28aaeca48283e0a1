"""No form of the admin loses what was typed, or fails, because something in it was refused."""

import re
from unittest.mock import patch

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.urls import reverse

from engine.errors import Refusal, Rule
from games.common.errors import Code, Problem
from games.models import Player
from tests.games.admin.test_live_game import OpenForm
from tests.games.admin.test_operations import operate
from tests.support.client import ok
from tests.support.work import from_now, later

MODELS = [model for model in apps.get_models() if admin.site.is_registered(model)]
# What a form needs besides the values that it shows, or else something to lose.
TYPED = {
    "name": "Typed",
    "slug": "typed",
    "language": "fr",
    "player": "ada",
    "reason": "Typed",
    "closes_at": "2100-01-01T00:00:00",
    "issuer": "https://id.test",
    "audience": "typed",
    "username": "typed",
}
BAD = {
    "text": ["x" * 3000, "a\0b"],
    "number": ["-1", "9" * 30],
    "datetime-local": ["0001-01-01T00:00:00", "9999-12-31T23:59:59"],
    "textarea": ["[" * 3000, '"\\ud800"', '[{"a": NaN}]', "9" * 5000],
}
REFUSALS = [
    Problem(Code.QUOTA_REACHED, "It was refused."),
    Problem(Code.INVALID_REQUEST, "It was refused.", pointer="/no/such/field"),
    Refusal(Rule.MALFORMED, "It was refused."),
]


class Form(OpenForm):
    """It knows the kind of each field that an operator fills in."""

    def __init__(self, client, page):
        self.kinds = {}
        super().__init__(client, page)

    def handle_starttag(self, tag, attributes):
        super().handle_starttag(tag, attributes)
        given = dict(attributes)
        kind = given.get("type", tag)
        if tag == "form":
            self.kinds = {}
        # A password is never sent back to the browser.
        elif tag in ("input", "select", "textarea") and kind not in (
            "hidden",
            "submit",
            "password",
        ):
            self.kinds[given.get("name")] = kind

    def try_out(self, **edits):
        """Send it, and take back whatever that changed. Says whether it was refused."""
        typed = {name: [text] for name, text in (TYPED | edits).items() if name in self.kinds}
        with transaction.atomic():
            entries = LogEntry.objects.count()
            page = self.send(**typed)
            is_refused = LogEntry.objects.count() == entries
            transaction.set_rollback(True)
        assert page.status_code == 200
        if is_refused:
            sent, back = self.values | typed, Form(self.client, page).values
            for name in self.kinds:
                assert back.get(name, []) == sent.get(name, []), (self.url, name, edits.keys())
            assert "errorlist" in page.text
        return is_refused


@pytest.fixture
def open_forms(admin_client, backend, ada, bob):
    """Opens each form of a model in which there is something to fill in."""
    provider = {"issuer": "https://first.test", "audience": "ours"}
    ok(backend.patch("/app", json={"identity_providers": [provider]}))
    backend.start_game("ada", "bob", turn_seconds=600)
    ok(bob.post("/reports", json={"player": "ada", "reason": "spam"}), 201)
    ok(backend.post("/challenges", json={"bots": ["easy"], "closes_at": from_now(days=1)}), 201)
    contest = {"name": "One", "seats": 2, "turn_seconds": 60}
    ok(backend.post("/tournaments", json=contest | {"rounds": 1}), 201)
    ok(backend.put("/ladders/one", json=contest), 201)
    ok(backend.put("/scenarios/one", json={"name": "One", "texts": {"en": "Build."}}), 201)
    texts = [{"type": "turn.started", "title": "Los", "body": "Du bist dran."}]
    ok(backend.put("/app/notification_texts/de", json={"texts": texts}), 201)

    def open_(model):
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        pages = [admin_client.get(f"{url}add/")]
        if row := model.objects.order_by("pk").first():
            pages.append(admin_client.get(f"{url}{row.pk}/change/"))
            if model._meta.app_label == "games":
                actions = admin.site.get_model_admin(model).actions or ()
                pages += [operate(admin_client, row, name, confirmed=False) for name in actions]
        found = [Form(admin_client, page) for page in pages if page.status_code == 200]
        return [form for form in found if form.kinds.keys() - {"action", "_selected_action", "q"}]

    return open_


@pytest.mark.slow
def test_every_form_takes_a_bad_value_or_comes_back_as_it_was_typed(open_forms):
    forms = [form for model in MODELS for form in open_forms(model)]

    for form in forms:
        # Of a row of like fields, such as `star_0` to `star_2`, one is enough.
        for name in {re.sub(r"_\d+$", "_0", name) for name in form.kinds}:
            for value in BAD.get(form.kinds[name], ()):
                form.try_out(**{name: value})

    assert len(forms) >= 25


@pytest.mark.slow
def test_every_form_comes_back_whatever_refuses_it_at_the_last_moment(open_forms):
    ours = [model for model in MODELS if model._meta.app_label == "games"]

    for form in [form for model in ours for form in open_forms(model)]:
        for refusal in REFUSALS:
            # The entry in the history is the last thing that any form writes.
            with patch.object(LogEntry, "save", side_effect=refusal):
                assert form.try_out()


def test_a_form_that_was_too_old_comes_back_and_can_be_sent_again(admin_client, ada):
    form = Form(admin_client, operate(admin_client, Player.objects.get(), "mute", confirmed=False))

    with later(hours=13):
        page = form.send(reason="Shouting")
        assert ("too old" in page.text, Player.objects.get().muted_at) == (True, None)
        Form(admin_client, page).send()

    assert Player.objects.get().mute_reason == "Shouting"


def test_a_form_whose_row_has_changed_comes_back_and_names_the_row_anew(admin_client, backend, ada):
    form = Form(admin_client, operate(admin_client, Player.objects.get(), "mute", confirmed=False))
    ok(backend.put("/players/ada", json={"name": "Augusta"}))

    page = form.send(reason="Shouting")
    assert ("has changed" in page.text, "Augusta" in page.text) == (True, True)
    assert Player.objects.get().muted_at is None
    Form(admin_client, page).send()

    assert Player.objects.get().mute_reason == "Shouting"
