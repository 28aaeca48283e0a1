from tests.support.client import wait_for


def test_the_log_says_what_to_set_when_apple_would_refuse_the_default_contact(server):
    log = wait_for(lambda: "KINGDOM_PUSH_CONTACT" in server.output and server.output)

    assert "mailto:" in log
    assert "https://localhost" in log
