from tests.support.client import ok


def test_the_public_api_is_off_until_the_app_turns_it_on(backend):
    assert backend.read("/app")["public_api"] is False

    assert ok(backend.patch("/app", json={"public_api": True}))["public_api"] is True
