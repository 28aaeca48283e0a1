import base64
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from django_otp.oath import totp

from tests.support.work import later

LOGIN = "/admin/login/?next=/admin/games/app/"


def log_in():
    """With the password alone. Gives the browser, and the page that follows."""
    browser = Client()
    page = browser.post(LOGIN, {"username": "admin", "password": "password"}, follow=True)
    return browser, page.text


def is_in(browser):
    return browser.get("/admin/games/app/").status_code == 200


def read_secret(page):
    return base64.b32decode(re.search(r'id="secret">(\w+)', page)[1])


def make_code(secret):
    return f"{totp(secret):06}"


@pytest.fixture
def enrolled(admin_user, settings):
    """The secret and the recovery codes of an operator who enrolled a minute ago."""
    settings.PRODUCTION = True
    with later(minutes=-1):
        browser, page = log_in()
        assert not is_in(browser)
        answer = browser.post(LOGIN, {"code": make_code(read_secret(page))})
    assert (answer.url, is_in(browser)) == ("/admin/games/app/", True)
    return read_secret(page), re.search(r'"report">(.*?)</pre>', page, re.DOTALL)[1].split()


def test_outside_production_it_is_needed_only_once_it_is_set_up(admin_user):
    browser, _ = log_in()
    secret = read_secret(browser.get("/admin/second_factor/").text)
    assert is_in(log_in()[0])

    browser.post("/admin/second_factor/", {"code": make_code(secret)})

    assert (is_in(browser), is_in(log_in()[0])) == (True, False)


def test_a_password_alone_opens_nothing_and_cannot_enrol_again(enrolled):
    browser, page = log_in()

    assert 'id="secret"' not in page + browser.get("/admin/second_factor/", follow=True).text
    assert not is_in(browser)
    browser.post(LOGIN, {"log_out": "1"})
    assert 'name="password"' in browser.get(LOGIN).text


@pytest.mark.parametrize("is_recovery", [False, True])
def test_a_code_works_once_however_it_is_typed(enrolled, is_recovery):
    secret, recovery_codes = enrolled
    code = recovery_codes[0] if is_recovery else make_code(secret)
    first, second = log_in()[0], log_in()[0]

    first.post(LOGIN, {"code": f" {code[:3]} {code[3:].upper()}"})
    second.post(LOGIN, {"code": code})

    assert (is_in(first), is_in(second), len(recovery_codes)) == (True, False, 10)


def test_guessing_is_slowed_down(enrolled, time_machine):
    browser, _ = log_in()
    time_machine.move_to(timezone.now(), tick=False)
    right = make_code(enrolled[0])
    for code in (f"{(int(right) + 1) % 10**6:06}", right):
        browser.post(LOGIN, {"code": code})

    assert not is_in(browser)


def test_whoever_saw_an_unfinished_enrolment_does_not_know_the_secret(admin_user, settings):
    settings.PRODUCTION = True

    assert read_secret(log_in()[1]) != read_secret(log_in()[1])


def test_a_command_resets_it_and_ends_the_sessions(enrolled):
    browser, _ = log_in()
    browser.post(LOGIN, {"code": make_code(enrolled[0])})
    assert "otp" not in browser.get("/admin/").text

    call_command("reset_second_factor", "admin", stdout=StringIO())

    assert not is_in(browser)
    assert read_secret(log_in()[1]) != enrolled[0]
    with pytest.raises(CommandError, match="no operator"):
        call_command("reset_second_factor", "nobody")
