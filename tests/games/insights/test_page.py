"""The admin's page of charts."""

import re
from datetime import date
from html import unescape

import pytest
from django.contrib.auth.models import Group, User

from games.admin.charts import HEIGHT, NUMBER, SECONDS, SHARE, WIDTH, lay_out
from tests.games.insights.test_month import LESSON
from tests.support.client import ok
from tests.support.work import run_due_work

PAGE = "/admin/games/total/"
DAYS = [date(2031, 1, day) for day in (4, 3, 2, 1)]


def read_rows(html):
    rows = (re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in html.split("<tr>"))
    return [[unescape(re.sub("<.*?>", "", cell)) for cell in row] for row in rows]


def test_the_page_has_the_apis_figures_of_the_chosen_app(
    support, stranger, backend, ada, game, read
):
    ok(backend.put("/scenarios/one", json=LESSON | {"name": "<b>One</b>"}), 201)
    ok(ada.post("/scenarios/one/games"), 201)
    for each in (game, backend.start_game("ada", "bot:easy")):
        ok(ada.post(f"{each}/resign"))
    run_due_work()
    day = date.fromisoformat(read()["days"][0]["day"])
    today = f"{day.day} {day:%b %Y}"

    html = support.get(PAGE, {"app": backend.read("/app")["id"], "days": 7}).text

    rows = read_rows(html)
    assert [row[1:] for row in rows if row[:1] == [today]][:3] == [
        ["1", "2"],
        ["3", "2", "0"],
        ["0", "2", "0", "0", "0", "0"],
    ]
    assert ["<b>One</b>", "1", "0", "0", "0", "0", "0", ""] in rows
    assert ["Easy", "1", "0", "0%", ""] in rows
    assert ["Plays second of 2", "1", "1", "100%", ""] in rows
    assert html.count('role="img"') == html.count("Read as a table") > 0
    assert "<b>One</b>" not in html
    assert "One" not in support.get(PAGE).text


@pytest.mark.parametrize("query", [{"days": "0"}, {"days": "many"}, {"app": "none"}, {"app": "\0"}])
def test_a_bad_choice_is_named(support, backend, query):
    html = support.get(PAGE, query).text

    assert f'class="errornote">{next(iter(query)).title()}: ' in html


def test_it_opens_before_there_is_an_app(support):
    assert "There is no app yet." in support.get(PAGE).text


def test_a_moderator_may_not_open_it(support):
    User.objects.get().groups.set([Group.objects.get(name="Moderator")])

    assert support.get(PAGE).status_code == 403


def test_an_unknown_day_is_a_gap_and_not_a_zero():
    chart = lay_out("", "", NUMBER, DAYS, {"Games": [20, None, 0, 10]})

    assert [[mark[:2] for mark in run] for run in chart.lines[0].runs] == [
        [(WIDTH, 0)],
        [(pytest.approx(WIDTH / 3, abs=0.1), HEIGHT), (0, HEIGHT / 2)],
    ]
    assert [cells for _, cells in chart.rows] == [["20"], [None], ["0"], ["10"]]


@pytest.mark.parametrize(
    ("unit", "value"), [(NUMBER, 0), (NUMBER, 123_456), (SHARE, 1), (SECONDS, 61), (SECONDS, 10**7)]
)
def test_a_value_of_any_size_fits(unit, value):
    chart = lay_out("", "", unit, DAYS[:1], {"One": [value]})

    [[mark]] = chart.lines[0].runs
    assert 0 <= mark.y <= HEIGHT
    assert 2 <= len({level.text for level in chart.levels}) == len(chart.levels) <= 5
