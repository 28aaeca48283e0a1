"""Players who sign themselves up, for clients that have no backend.

A sign-up that is repeated with its idempotency key gets the same session. No secret is stored for
that, since the session's refresh token is derived from the key.
"""

import json
import re
import secrets
from datetime import timedelta
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.accounts.apps import find_app
from games.accounts.blocked_words import refuse_blocked_words
from games.accounts.callers import lock_player
from games.accounts.sessions import continue_session, open_session
from games.accounts.shapes.sessions import Guest
from games.common.errors import Code, Problem
from games.insights.players import count_new_player
from games.models import App, Player, RefreshToken

REPEATABLE_FOR = timedelta(minutes=5)
# A repeat gives a session away, so its key must be too long to guess.
_LONG_KEY = re.compile("[ -~]{32,255}")


def find_app_for_guest(app_id: str) -> App:
    """The app that a guest wants to join."""
    app = find_app(app_id)
    require_guests_allowed(app, pointer="/app")
    return app


def require_guests_allowed(app: App, *, pointer: str) -> None:
    if not app.allow_guests:
        raise Problem(Code.FORBIDDEN, "This app does not allow guests.", pointer=pointer)


def read_key(idempotency_key: str | None) -> str | None:
    """The key without any quotes, if it can be honoured."""
    bare = (idempotency_key or "").strip('"')
    return bare if _LONG_KEY.fullmatch(bare) else None


def sign_up(app: App, name: str, key: str | None) -> Guest:
    try:
        return _sign_up(app, name, key)
    except IntegrityError:
        # The same request was sent twice at once, and the other one has won.
        if key and (repeated := repeat_sign_up(app, name, key)):
            return repeated
        raise


@transaction.atomic
def repeat_sign_up(app: App, name: str, key: str) -> Guest | None:
    """The session that this key has just opened, unless that session has ended."""
    recent = RefreshToken.objects.filter(
        sign_up_digest=_digest(app, key), created_at__gt=timezone.now() - REPEATABLE_FOR
    )
    row = recent.first()
    player = row and lock_player(row.player)
    # It may have ended while we waited for the lock.
    if not (row and player and recent.exists()):
        return None
    secret = _derive_secret(player, name, key)
    if RefreshToken.hash(secret) != row.digest:
        detail = "This idempotency key was used for another request; use a new key for each."
        raise Problem(Code.IDEMPOTENCY_KEY_REUSED, detail)
    return Guest(**dict(continue_session(player, row, secret)))


def create_guest(app: App, name: str) -> Player:
    refuse_blocked_words(app, name, "/name")
    player_id = f"guest-{secrets.token_hex(10)}"
    guest = Player.objects.create(app=app, external_id=player_id, name=name, is_guest=True)
    count_new_player(guest)
    return guest


@transaction.atomic
def _sign_up(app: App, name: str, key: str | None) -> Guest:
    player = create_guest(app, name)
    if key is None:
        return Guest(**dict(open_session(player)))
    digest = _digest(app, key)
    # An earlier sign-up gives the key up once it can no longer be repeated.
    RefreshToken.objects.filter(
        sign_up_digest=digest, created_at__lte=timezone.now() - REPEATABLE_FOR
    ).update(sign_up_digest=None)
    return Guest(**dict(open_session(player, _derive_secret(player, name, key), digest)))


def _digest(app: App, key: str) -> UUID:
    return UUID(_sign("sign-up key", app.pk, key)[:32])


def _derive_secret(player: Player, name: str, key: str) -> str:
    return RefreshToken.PREFIX + _sign("sign-up session", player.external_id, name, key)[:48]


def _sign(purpose: str, *facts: object) -> str:
    return salted_hmac(purpose, json.dumps(facts), algorithm="sha256").hexdigest()
