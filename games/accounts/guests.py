"""Players who sign themselves up, for clients that have no backend."""

import secrets

from django.db import transaction

from games.accounts.apps import find_app
from games.accounts.blocked_words import refuse_blocked_words
from games.accounts.sessions import open_session
from games.accounts.shapes.sessions import Guest
from games.common.errors import Code, Problem
from games.models import App, Player


def find_app_for_guest(app_id: str) -> App:
    """The app that a guest wants to join."""
    app = find_app(app_id)
    require_guests_allowed(app, pointer="/app")
    return app


def require_guests_allowed(app: App, *, pointer: str) -> None:
    if not app.allow_guests:
        raise Problem(Code.FORBIDDEN, "This app does not allow guests.", pointer=pointer)


@transaction.atomic
def sign_up(app: App, name: str) -> Guest:
    return Guest(**dict(open_session(create_guest(app, name))))


def create_guest(app: App, name: str) -> Player:
    refuse_blocked_words(app, name, "/name")
    player_id = f"guest-{secrets.token_hex(10)}"
    return Player.objects.create(app=app, external_id=player_id, name=name, is_guest=True)
