import pytest

from config.push_contact import find_contact_fault


@pytest.mark.parametrize(
    "contact",
    [
        "mailto:push+ops@example.com",
        "https://play.example.co.uk",
        "https://Example.com:8443/contact?about=push",
        "https://xn--bcher-kva.xn--p1ai/",
    ],
)
def test_an_address_on_a_public_domain_is_accepted(contact):
    assert find_contact_fault(contact) is None


@pytest.mark.parametrize(
    "contact",
    [
        *("https://localhost", "https://*", "https://*.example.com", "https://kingdom.LOCAL"),
        *("https://127.0.0.1", "https://[::1]", "https://web", "http://example.com"),
        *("you@example.com", "mailto:you@localhost", "mailto:you@kingdom.invalid", "mailto:"),
        *("mailto: you@example.com", "mailto:<you@example.com>", "mailto:example.com"),
    ],
)
def test_what_apple_would_refuse_is_named_with_the_setting_to_change(contact):
    fault = find_contact_fault(contact)

    assert "KINGDOM_PUSH_CONTACT" in fault
    assert contact in fault
