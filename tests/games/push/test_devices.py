import pytest

from tests.support.client import ok, pointers


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("de-DE-u-fw-mon-mu-celsius", "de-de"),
        ("de-u-mu-celsius", "de"),
        ("de_DE_#u-fw-mon", "de-de"),
        ("de_AT@rg=dezzzz", "de-at"),
        (" de_DE.UTF-8 ", "de-de"),
        ("zh-Hans-CN-x-private", "zh-hans-cn"),
        ("es-419", "es-419"),
    ],
)
def test_a_language_is_taken_as_devices_write_it(given, kept, ada, push_service):
    assert ok(push_service.register(ada, "phone", language=given), 201)["language"] == kept


@pytest.mark.parametrize("given", ["German", "de-", "de DE", "de" + "-abc" * 100])
def test_what_is_no_language_is_refused(given, ada, push_service):
    assert pointers(push_service.register(ada, "phone", language=given)) == ["/language"]


def test_a_device_too_many_replaces_the_one_that_was_registered_longest_ago(
    ada, bob, push_service, settings
):
    settings.KINGDOM_MAX_DEVICES = 3
    ok(push_service.register(bob, "older"), 201)

    for device in ("phone", "lost", "tablet", "phone", "tablet", "laptop"):
        assert push_service.register(ada, device).is_success

    assert [device["id"] for device in ada.read_all("/me/devices")] == ["laptop", "tablet", "phone"]
    assert len(bob.read_all("/me/devices")) == 1
