from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from games.models import App, Challenge
from tests.support import tasks
from tests.support.client import ok, pointers
from tests.support.work import run_contests


def order(backend, **daily):
    return ok(backend.patch("/app", json={"daily_challenge": daily}))["daily_challenge"]


def run_at(*time):
    with time_machine.travel(datetime(*time, tzinfo=UTC)):
        run_contests()
        for app in App.objects.all():
            tasks.set_daily_challenge(app.pk)


def list_days(backend):
    rows = reversed(backend.read_all("/challenges"))
    return [(row["day"], row["opens_at"][5:16], row["closes_at"][5:16]) for row in rows]


def test_one_opens_each_day_at_the_apps_midnight(backend):
    with time_machine.travel(datetime(2027, 3, 27, 9, tzinfo=UTC)):
        assert order(backend, time_zone=" europe/berlin", bots=["easy"], name="Daily") == {
            "bots": ["easy"],
            "time_zone": "Europe/Berlin",
            "name": "Daily",
            "setup": None,
        }

    for day, hour, count in ((27, 10, 1), (27, 22, 1), (27, 23, 2), (28, 21, 2), (31, 12, 3)):
        run_at(2027, 3, day, hour)
        assert Challenge.objects.count() == count

    # Summer time begins on the 28th, and no worker ran on the 29th and 30th.
    assert list_days(backend) == [
        ("2027-03-27", "03-26T23:00", "03-27T23:00"),
        ("2027-03-28", "03-27T23:00", "03-28T22:00"),
        ("2027-03-31", "03-30T22:00", "03-31T22:00"),
    ]
    assert [row.status for row in Challenge.objects.order_by("pk")] == ["closed", "closed", "open"]


def test_ordering_again_opens_no_second_one_and_it_can_be_stopped(backend):
    with time_machine.travel(datetime(2027, 5, 1, 12, tzinfo=UTC)):
        for zone in ("UTC", "Europe/London"):
            order(backend, time_zone=zone, bots=["easy"])
            run_contests()
        assert order(backend, enabled=False) is None

    run_at(2027, 5, 2, 12)

    assert [day for day, *_ in list_days(backend)] == ["2027-05-01"]


def test_two_apps_get_different_deals_on_one_day(backend, stranger):
    for app in (backend, stranger):
        order(app, setup={"preset": "first_game"})

    run_contests()

    ours, theirs = (app.read("/challenges")["results"][0] for app in (backend, stranger))
    assert (ours["setup"], ours["bots"]) == (theirs["setup"], ["medium"])
    assert ours["commitment"] != theirs["commitment"]


@pytest.mark.parametrize(
    "daily",
    [{"time_zone": "../etc/passwd"}, {"time_zone": "CEST"}, {"setup": {"cards": ["grass"]}}],
)
def test_a_bad_order_is_refused(backend, daily):
    response = backend.patch("/app", json={"daily_challenge": daily})

    assert pointers(response) == [f"/daily_challenge/{next(iter(daily))}"]


@pytest.mark.parametrize(
    "zones",
    [
        ("UTC", "Asia/Tokyo"),
        ("UTC", "America/Los_Angeles"),
        ("Pacific/Kiritimati", "Pacific/Pago_Pago"),
        ("Pacific/Pago_Pago", "Pacific/Kiritimati"),
    ],
)
@pytest.mark.parametrize("hour", [3, 20])
def test_exactly_one_is_open_whatever_becomes_of_the_time_zone(backend, zones, hour):
    began = datetime(2027, 5, 1, hour, tzinfo=UTC)
    with time_machine.travel(began):
        for zone in zones:
            order(backend, time_zone=zone, bots=["easy"])
            run_contests()

    for hours in range(1, 80, 2):
        with time_machine.travel(began + timedelta(hours=hours)):
            tasks.set_daily_challenge(App.objects.get().pk)
            assert len(backend.read_all("/challenges", status="open")) == 1, hours
