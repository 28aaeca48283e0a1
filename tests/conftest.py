"""The cast: `backend` is an app key, `ada`, `bob` and `cy` its players, `stranger` another app."""

import uuid

import pytest
from django.contrib.auth.models import Group, User

from config.loading import freeze_loaded_objects
from games.accounts.apps import create_app
from tests.support.client import Api, DjangoTransport, ok
from tests.support.installation import Installation
from tests.support.issuer import Issuer
from tests.support.push_service import PushService
from tests.support.receiver import Receiver


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    with freeze_loaded_objects():
        return (yield)


def pytest_collection_modifyitems(items):
    """Start the longest tests first, so that the other processes don't end up waiting for them."""
    items.sort(key=lambda item: item.path.parent.name != "chaos")


@pytest.fixture(scope="session")
def template():
    """An installation to copy, since migrating each one would take most of its start."""
    with Installation() as migrated:
        migrated.run("migrate", "--skip-checks")
        yield migrated


@pytest.fixture
def nobody(db):
    return Api("http://testserver", transport=DjangoTransport())


# Rate limits outlive a test's transaction, so each test has app ids and an address of its own.
@pytest.fixture
def backend(nobody):
    return nobody.using(create_app(f"Ours {uuid.uuid4()}")[1])


@pytest.fixture
def stranger(nobody):
    return nobody.using(create_app(f"Theirs {uuid.uuid4()}")[1])


@pytest.fixture
def ada(backend):
    return backend.add_player("ada")


@pytest.fixture
def bob(backend):
    return backend.add_player("bob")


@pytest.fixture
def cy(backend):
    return backend.add_player("cy")


@pytest.fixture
def game(backend, ada, bob):
    """The path of a first game between Ada, who is to build on grass, and Bob, who holds desert."""
    setup = {"preset": "first_game", "cards": ["grass", "desert", "canyon", "flower"]}
    return backend.start_game("ada", "bob", setup=setup)


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening


@pytest.fixture
def support(client, db):
    """A browser that is logged in to the admin as a member of the group Support."""
    user = User.objects.create_user("support", is_staff=True)
    user.groups.add(Group.objects.get(name="Support"))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def issuer(settings):
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = True
    with Issuer() as listening:
        yield listening


@pytest.fixture
def app(backend, issuer):
    """The id of the app, which now lets `issuer` sign its players in."""
    return ok(backend.patch("/app", json={"identity_providers": [issuer.provider]}))["id"]


@pytest.fixture
def sign_in(nobody, app):
    return lambda token, **more: nobody.post(
        "/sessions", json={"app": app, "id_token": token, **more}
    )


@pytest.fixture
def sign_up(nobody, backend):
    """Makes a guest: a client with their token, whose `session` is the answer to signing up."""

    def make(name="Gus"):
        app = ok(backend.patch("/app", json={"allow_guests": True}))["id"]
        return nobody.signed_in(nobody.post("/guests", json={"app": app, "name": name}))

    return make


@pytest.fixture
def push_service(settings):
    with PushService() as listening:
        settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE, settings.KINGDOM_FCM_URL = True, listening.url
        yield listening
