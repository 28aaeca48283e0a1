"""A moderator's day: the queue of reports, and what is said of each verdict."""

import re

import pytest

from games.models import App, Report
from tests.games.admin.pages import log_in, open_row, read_fields, read_messages, read_text
from tests.games.admin.test_live_game import OpenForm
from tests.games.admin.test_operations import find_url, operate
from tests.support.client import ok, refusal


@pytest.fixture
def moderator(march, db):
    return log_in("Moderator")


@pytest.fixture
def report(moderator, ada, bob):
    ok(bob.post("/reports", json={"player": "ada", "reason": "spam"}), 201)
    return Report.objects.get()


@pytest.mark.parametrize("sanction", ["mute", "ban"])
@pytest.mark.parametrize(
    ("running", "holds"),
    [
        ({"until": "2030-03-20T00:00:00Z"}, "until 20 Mar 2030, 00:00 UTC"),
        ({}, "until it is lifted"),
        ({"until": "2030-03-02T00:00:00Z"}, "until 5 Mar 2030, 09:30 UTC"),
    ],
)
def test_a_verdict_gives_the_end_that_holds(moderator, backend, ada, bob, sanction, running, holds):
    ok(backend.put(f"/players/ada/{sanction}", json=running), 204)
    ok(bob.post("/reports", json={"player": "ada", "reason": "spam"}), 201)
    report = Report.objects.get()

    page = operate(moderator, report, sanction, until="2030-03-05T09:30")

    history = read_text(open_row(moderator, report, "history").text)
    for text in (read_messages(page), read_fields(page)["history"], history):
        assert (holds in text, "5 Mar" in text) == (True, "5 Mar" in holds)
    assert ("already" in read_messages(page)) == ("5 Mar" not in holds)


def test_renaming_gives_the_name_that_was_stored(moderator, report):
    page = operate(moderator, report, "rename", name="Eve\tNew")

    assert "“Eve New”" in read_messages(page)


@pytest.mark.parametrize("verdict", ["dismiss", "mute"])
def test_a_closed_report_can_be_reopened_and_its_sanction_stays(
    moderator, backend, report, verdict
):
    closed = operate(moderator, report, verdict)
    assert closed.context["operations"] == [("reopen", "Reopen")]

    page = operate(moderator, report, "reopen")

    assert [row["status"] for row in backend.read_all("/reports")] == ["open"]
    assert bool(backend.read("/players/ada")["mute"]) == (verdict == "mute")
    assert ("still muted" in read_messages(page)) == (verdict == "mute")
    assert "nothing changed" in read_messages(operate(moderator, report, "reopen"))


def test_a_moderator_works_through_the_queue_oldest_first(moderator, ada, bob, cy):
    for reporter, player in ((bob, "ada"), (cy, "bob"), (ada, "cy")):
        ok(reporter.post("/reports", json={"player": player, "reason": "spam"}), 201)
    front = moderator.get("/admin/")
    assert "3 open reports" in read_text(front.text)
    listed = moderator.get(find_url(Report), {"status__exact": "open"}).context["cl"].result_list
    page, seen = front, []

    while link := re.search(r'href="([^"]+)"[^>]*>(Oldest|Next) open report', page.text):
        seen.append(moderator.get(link[1]).context["original"])
        page = operate(moderator, seen[-1], "dismiss")

    assert seen == list(listed) == list(Report.objects.order_by("pk"))
    assert "No report is open" in page.text


def test_a_moderator_finds_a_report_by_the_players_name(moderator, report):
    assert (
        find_url(Report, "change", report.pk)
        in moderator.get("/admin/", {"q": "Ad"}).text.partition("queue")[0]
    )
    assert read_fields(open_row(moderator, report))["accused"] == "Ada (ada)"


def test_a_blocked_phrase_may_hold_a_comma(admin_client, backend, sign_up):
    form = OpenForm(admin_client, open_row(admin_client, App.objects.get()))

    form.send(
        blocked_words="go away, loser\r\n\r\n troll ", origins="https://a.test, https://b.test"
    )

    app = backend.read("/app")
    assert (app["blocked_words"], len(app["origins"])) == (["go away, loser", "troll"], 2)
    gus = sign_up()
    assert refusal(gus.patch("/me", json={"name": "Go away, loser"})) == (422, "blocked_word")
    ok(gus.patch("/me", json={"name": "Loser"}))
    assert "go away, loser</bdi><br>" in open_row(log_in("Support"), App.objects.get()).text
