import pytest
from django.contrib.auth.models import User
from django.test import Client


@pytest.fixture(autouse=True)
def moderator(admin_user):
    return User.objects.create_user("moderator", password="password", is_staff=True)


def log_in(name, password, address="192.0.2.1"):
    form = {"username": name, "password": password}
    return Client(REMOTE_ADDR=address).post("/admin/login/", form).status_code


def test_logging_in_to_ones_own_account_buys_no_more_guesses_at_another():
    for _ in range(4):
        assert (log_in("admin", "guess"), log_in("moderator", "password")) == (200, 302)

    assert (log_in("admin", "guess"), log_in("admin", "password")) == (429, 429)


def test_an_operators_own_slips_are_forgiven_at_their_own_address():
    for _ in range(4):
        log_in("admin", "guess", "192.0.2.66")

    for _ in range(2):
        assert [log_in("admin", "slip") for _ in range(4)] == [200] * 4
        assert log_in("admin", "password") == 302

    assert log_in("admin", "guess", "192.0.2.66") == 429


def test_a_network_of_ipv6_counts_as_one_address():
    guesses = [log_in("admin", "guess", f"2001:db8::{number}") for number in range(5)]

    assert guesses == [200] * 4 + [429]
    assert log_in("admin", "password", "2001:db8:0:1::1") == 302
