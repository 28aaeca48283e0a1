"""The cast: `backend` is an app key, `ada`, `bob` and `cy` its players, `stranger` another app."""

import pytest

from games.usecases.apps import create_app
from tests.support.client import Api, DjangoTransport


@pytest.fixture
def nobody(db):
    return Api("http://testserver", transport=DjangoTransport())


@pytest.fixture
def backend(nobody):
    return nobody.using(create_app("Ours")[1])


@pytest.fixture
def stranger(nobody):
    return nobody.using(create_app("Theirs")[1])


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
