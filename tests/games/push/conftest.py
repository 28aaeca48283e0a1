import pytest

from tests.support.client import ok
from tests.support.work import send_pushes


@pytest.fixture
def heard(push_service, ada, bob):
    """Bob has a phone. This sends what is due, and gives the types that have arrived since."""
    ok(push_service.register(bob, "phone"), 201)

    def send():
        known = len(push_service.pushes)
        send_pushes()
        return [push.payload["type"] for push in push_service.pushes[known:]]

    return send
