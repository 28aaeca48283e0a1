"""Names lead only where a fake resolver says, and that is always a server that the test started."""

import ssl
from ipaddress import ip_address
from unittest import mock

import pytest
import trustme

from games.runtime import addresses, outbound
from tests.support.receiver import Receiver


@pytest.fixture(autouse=True)
def resolver():
    with mock.patch("games.runtime.addresses.resolve", return_value=["127.0.0.1"]) as fake:
        outbound.close()
        yield fake
        outbound.close()


@pytest.fixture
def tls_receiver():
    authority = trustme.CA()
    server, client = (
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    )
    authority.issue_cert("hooks.test").configure_cert(server)
    authority.configure_trust(client)
    with (
        Receiver(server) as receiver,
        mock.patch("games.runtime.outbound._get_tls", return_value=client),
    ):
        yield receiver


def post(url):
    return outbound.post(url, outbound.Message({}, b"{}")).result()


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.0.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1",
        "fc00::1",
        "fec0::1",
        "ff0e::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "64:ff9b::10.0.0.1",
        "2002:a00:1::",
    ],
)
def test_these_addresses_are_not_public(address):
    assert not addresses.is_public(ip_address(address))


@pytest.mark.parametrize("address", ["11.0.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"])
def test_these_addresses_are_public(address):
    assert addresses.is_public(ip_address(address))


def test_a_name_that_leads_to_loopback_is_refused(tls_receiver):
    outcome = post(f"https://hooks.test:{tls_receiver.server_port}")

    assert "not public" in outcome.error
    assert tls_receiver.requests == []


def test_the_judged_address_is_connected_to_under_the_hosts_own_name(tls_receiver, resolver):
    host = f"hooks.test:{tls_receiver.server_port}"

    with mock.patch("games.runtime.addresses.is_public", return_value=True) as judge:
        assert post(f"https://{host}") == (204, "", None, b"")
        resolver.assert_called_once_with("hooks.test")
        judge.assert_called_once_with(ip_address("127.0.0.1"))
        assert "CERTIFICATE_VERIFY_FAILED" in post(f"https://other.{host}").error

    assert [request.headers["Host"] for request in tls_receiver.requests] == [host]


class TestWithPrivateTargetsAllowed:
    @pytest.fixture(autouse=True)
    def allow(self, settings):
        settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = True
        settings.KINGDOM_WEBHOOK_SECONDS = 1

    def test_a_redirect_is_not_followed(self, receiver):
        receiver.status = 307

        assert "redirects are not followed" in post(receiver.url).error
        assert len(receiver.requests) == 1

    def test_a_reply_without_end_is_not_waited_for(self, receiver):
        receiver.status = 200
        receiver.may_finish.clear()

        assert post(receiver.url) == (200, "", None, b"")

    def test_a_silent_receiver_times_out(self, receiver):
        receiver.may_answer.clear()

        assert post(receiver.url) == (None, "No answer within 1 seconds.", None, b"")

    def test_an_unknown_name_is_an_outcome_and_not_a_crash(self, resolver):
        resolver.side_effect = OSError("no such name")

        assert "no such name" in post("http://hooks.test").error
