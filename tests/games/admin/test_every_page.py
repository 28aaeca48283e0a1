"""What holds for all pages of the admin, which these tests reach by following its links."""

import html
import re
from urllib.parse import urljoin

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission

from games.models import Ladder, NotificationTexts, Player, Report
from tests.games.admin.pages import log_in, read_text
from tests.games.admin.test_operations import operate
from tests.games.ladders.test_ladders import BLITZ, LADDER, match
from tests.support.client import get_id, ok
from tests.support.work import from_now, play_rated

OPERATORS = {
    "moderator": lambda: log_in("Moderator"),
    "support": lambda: log_in("Support"),
    # Each sees half of the pages, so that many a link leads to a page that they may not open.
    "odd": lambda: log_in(permissions=list_views()[::2]),
    "even": lambda: log_in(permissions=list_views()[1::2]),
    "newcomer": log_in,
}
MACHINE_WORDS = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:|\d [ap]\.m\.|`\w+`")


def list_views():
    names = [f"view_{model._meta.model_name}" for model in admin.site._registry]
    return list(Permission.objects.filter(codename__in=names).order_by("codename"))


@pytest.fixture
def world(admin_client, backend, ada, bob):
    """A row for every page, and a history that has a deleted row."""
    hook = ok(backend.post("/webhooks", json={"url": "https://hooks.test"}), 201)
    ok(backend.post(f"/webhooks/{hook['id']}/test"), 202)
    ok(backend.patch("/app", json={"chat": "text"}))
    ok(backend.put(LADDER, json=BLITZ | {"ends_at": from_now(days=9)}), 201)
    game = match(ada, bob)
    said = ok(ada.post(f"{game}/messages", json={"text": "Hello"}), 201)["id"]
    play_rated(game, ada, bob)
    cup = ok(backend.post("/tournaments", json=BLITZ | {"rounds": 1}), 201)["id"]
    ok(ada.post(f"/tournaments/{cup}/join"))
    deal = ok(
        backend.post("/challenges", json={"bots": ["easy"], "closes_at": from_now(days=1)}), 201
    )
    ok(ada.post(f"/challenges/{deal['id']}/attempts"), 201)
    ok(backend.put("/scenarios/one", json={"name": "One", "turns": 2}), 201)
    ok(bob.post("/reports", json={"player": "ada", "reason": "spam", "message": said}), 201)
    ok(ada.post("/reports", json={"player": "bob", "reason": "other", "game": get_id(game)}), 201)
    ok(bob.put("/me/blocks/ada"), 204)
    ok(backend.post(f"{LADDER}/disqualify", json={"player": "bob"}))
    backend.with_token("ada")
    backend.start_game("ada", "bot:easy", turn_seconds=600)
    texts = {"texts": [{"type": "turn.started", "title": "Go", "body": "Go"}]}
    for language in ("fr", "it"):
        ok(backend.put(f"/app/notification_texts/{language}", json=texts), 201)
    operate(admin_client, NotificationTexts.objects.first(), "remove")
    operate(admin_client, Ladder.objects.get(), "end")
    operate(admin_client, Report.objects.first(), "mute", until=from_now(days=1)[:16])
    operate(admin_client, Player.objects.last(), "mute")


def crawl(client):
    """Each page that links lead to. Long runs of like pages are left after their first few."""
    waiting, seen, kinds = [("/admin/", ""), ("/admin/?q=a", "")], set(), []
    while waiting:
        url, source = waiting.pop()
        kind = (
            re.sub(r"\d+", "0", url) if re.search("logentry|delivery|version=|[?&]o=", url) else url
        )
        if url in seen or kinds.count(kind) > 1:
            continue
        seen.add(url)
        kinds.append(kind)
        page = client.get(url)
        yield url, source, page
        # Filters combine without end, so those of a list that is filtered already are left.
        links = [html.unescape(link) for link in re.findall(r'<a\b[^>]*href="([^"#]+)', page.text)]
        for link in (link for link in links if not ("?" in url and link.startswith("?"))):
            target = re.sub(r"\?_changelist_filters.*", "", urljoin(url, link))
            waiting += [(target, url)] if target.startswith("/admin/") else []


@pytest.mark.slow
@pytest.mark.parametrize("operator", ["superuser", *OPERATORS])
def test_no_link_is_dead_and_no_page_is_written_for_a_machine(admin_client, world, operator):
    client = admin_client if operator == "superuser" else OPERATORS[operator]()

    pages = list(crawl(client))

    assert [(source, url) for url, source, page in pages if page.status_code != 200] == []
    # django-axes writes the titles of its own pages.
    texts = {url: read_text(page.text) for url, _, page in pages if "/axes/" not in url}
    assert {url: found[0] for url, t in texts.items() if (found := MACHINE_WORDS.search(t))} == {}
    if operator == "superuser":
        reached = {page.context.get("opts") for _, _, page in pages if page.context}
        assert reached >= {model._meta for model in admin.site._registry}


def test_the_front_page_leads_with_the_games_own_pages(admin_client):
    listed = re.findall(r'<tr class="model-(\w+)', admin_client.get("/admin/").text)

    ours = [m._meta.model_name for m in admin.site._registry if m._meta.app_label == "games"]
    assert sorted(listed[: len(ours)]) == sorted(ours)
    assert listed[:3] == ["total", "app", "scenario"]
    assert len(listed) == len(admin.site._registry)


@pytest.mark.parametrize("term", ["first-steps", "FIRST", "river cross"])
def test_the_search_finds_a_scenario(admin_client, backend, term):
    ok(backend.put("/scenarios/first-steps", json={"name": "The River Crossing"}), 201)

    page = admin_client.get("/admin/", {"q": term})

    assert re.findall(r'<th><a href="/admin/games/(\w+)/\d', page.text) == ["scenario"]
    assert "The River Crossing" in page.text
