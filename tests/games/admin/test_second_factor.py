import base64
import re
from io import StringIO

import pytest
from django.contrib.auth.models import Permission, User
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from django_otp.oath import totp

from tests.support.work import later

LOGIN = "/admin/login/?next=/admin/games/app/"
REPLACE = "/admin/second_factor/"


def log_in(name="admin"):
    """With the password alone. Gives the browser, and the page that follows."""
    browser = Client()
    page = browser.post(LOGIN, {"username": name, "password": "password"}, follow=True)
    return browser, page.text


def is_in(browser):
    return browser.get("/admin/games/app/").status_code == 200


def read_secret(page):
    return base64.b32decode(re.search(r'id="secret">(\w+)', page)[1])


def make_code(secret):
    return f"{totp(secret):06}"


def run(*command, **options):
    """Gives the enrolment code that the command prints."""
    call_command(*command, stdout=(output := StringIO()), **options)
    return output.getvalue().split()[-1]


def reset():
    return run("reset_second_factor", "admin")


def begin_enrolment(code, name="admin"):
    """Gives the browser, and the page that follows the code."""
    browser, _ = log_in(name)
    return browser, browser.post(LOGIN, {"code": code}, follow=True).text


def shows_a_secret(page):
    return 'id="secret"' in page


@pytest.fixture
def enrolled(admin_user, settings):
    """The secret and the recovery codes of an operator who enrolled a minute ago."""
    settings.PRODUCTION = True
    with later(minutes=-1):
        browser, page = begin_enrolment(reset())
        assert not is_in(browser)
        answer = browser.post(LOGIN, {"code": make_code(read_secret(page))})
    assert (answer.url, is_in(browser)) == ("/admin/games/app/", True)
    return read_secret(page), re.search(r'"report">(.*?)</pre>', page, re.DOTALL)[1].split()


def test_outside_production_it_is_needed_only_once_it_is_set_up(admin_user):
    browser, _ = log_in()
    assert not shows_a_secret(browser.get(REPLACE).text)
    secret = read_secret(browser.post(REPLACE, {"code": reset()}, follow=True).text)
    assert is_in(log_in()[0])

    browser.post(REPLACE, {"code": make_code(secret)})

    assert (is_in(browser), is_in(log_in()[0])) == (True, False)


def test_a_password_alone_opens_nothing_and_cannot_enrol_again(enrolled):
    browser, page = log_in()

    assert not shows_a_secret(page + browser.get(REPLACE, follow=True).text)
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


class TestEnrolment:
    @pytest.fixture(autouse=True)
    def production(self, admin_user, settings):
        settings.PRODUCTION = True

    def test_an_operator_who_has_no_code_is_told_how_to_get_one(self):
        _, page = begin_enrolment("abcdefgh")

        assert not shows_a_secret(page)
        assert "kingdom reset_second_factor admin" in page

    def test_a_code_works_once_however_it_is_typed(self):
        code = reset()

        browser, page = begin_enrolment(f" {code[:4]} {code[4:].upper()}")

        assert not shows_a_secret(log_in()[1] + begin_enrolment(code)[1])
        assert not is_in(browser)
        assert read_secret(browser.get(LOGIN).text) == read_secret(page)

    def test_only_the_operators_own_newest_code_works_and_only_for_a_week(self):
        User.objects.create_superuser("other")
        replaced, others, code = reset(), run("reset_second_factor", "other"), reset()

        for minutes, wrong in ((-2, replaced), (-1, others), (8 * 24 * 60, code)):
            with later(minutes=minutes):
                assert not shows_a_secret(begin_enrolment(wrong)[1])

        assert shows_a_secret(begin_enrolment(code)[1])

    def test_guessing_is_slowed_down(self, time_machine):
        code = reset()
        time_machine.move_to(timezone.now(), tick=False)

        assert not shows_a_secret(begin_enrolment("abcdefgh")[1] + begin_enrolment(code)[1])

    def test_one_that_was_left_open_cannot_be_finished(self):
        browser, page = begin_enrolment(reset())

        with later(hours=2):
            browser.post(LOGIN, {"code": make_code(read_secret(page))})

        assert not is_in(browser)

    def test_createsuperuser_prints_a_code(self, monkeypatch):
        monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", "password")

        code = run("createsuperuser", username="new", email="", interactive=False)

        assert shows_a_secret(begin_enrolment(code, "new")[1])

    @pytest.mark.parametrize("is_superuser", [True, False])
    def test_only_a_superuser_gets_the_code_of_an_account_that_they_make(
        self, client, settings, is_superuser
    ):
        settings.PRODUCTION, settings.AUTH_PASSWORD_VALIDATORS = False, []
        maker = User.objects.create(username="maker", is_staff=True, is_superuser=is_superuser)
        maker.user_permissions.set(Permission.objects.filter(codename__endswith="_user"))
        client.force_login(maker)

        form = {"username": "new", "password1": "password", "password2": "password"}
        made = client.post("/admin/auth/user/add/", form, follow=True)

        settings.PRODUCTION = True
        assert User.objects.filter(username="new").update(is_staff=True)
        codes = re.findall(r"enrolment code.*: (\w+)<", made.text)
        works = [shows_a_secret(begin_enrolment(code, "new")[1]) for code in codes]
        assert works == [True] * is_superuser


@pytest.mark.parametrize("is_recovery", [False, True])
def test_replacing_it_needs_the_current_one(enrolled, is_recovery):
    old, recovery_codes = enrolled
    browser, _ = log_in()
    browser.post(LOGIN, {"code": recovery_codes[0]})
    assert not shows_a_secret(browser.get(REPLACE).text)

    current = recovery_codes[1] if is_recovery else make_code(old)
    new = read_secret(browser.post(REPLACE, {"code": current}, follow=True).text)
    browser.post(REPLACE, {"code": make_code(new)})

    assert is_in(browser)
    assert not shows_a_secret(browser.get(REPLACE).text)
    for minutes, secret in enumerate((old, new), 1):
        with later(minutes=minutes):
            (other := log_in()[0]).post(LOGIN, {"code": make_code(secret)})
            assert is_in(other) == (secret == new)


def test_a_command_resets_it_and_ends_the_sessions(enrolled):
    browser, _ = log_in()
    browser.post(LOGIN, {"code": make_code(enrolled[0])})
    assert "otp" not in browser.get("/admin/").text

    code = reset()

    assert not is_in(browser)
    assert read_secret(begin_enrolment(code)[1]) != enrolled[0]
    with pytest.raises(CommandError, match="no operator"):
        call_command("reset_second_factor", "nobody")
