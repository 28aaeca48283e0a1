"""Admitting a sign-up or a sign-in, which comes with no credential."""

from api.http import limits, origins
from api.http.callers import RequestInfo
from games.accounts import guests, id_tokens, identities, sessions
from games.accounts.apps import find_app
from games.accounts.shapes.sessions import Guest, GuestInput, Session, SessionInput

ABOUT_KEY = (
    "A random secret of at least 32 characters, such as a UUID. "
    "For five minutes, a repeat with it gets the same guest. A shorter key is ignored."
)


def admit_guest(sender: RequestInfo, request: GuestInput, idempotency_key: str | None) -> Guest:
    app = guests.find_app_for_guest(request.app)
    origins.check_origin(app, sender.origin, sender.host)
    key = guests.read_key(idempotency_key)
    if key and (repeated := guests.repeat_sign_up(app, request.name, key)):
        return repeated
    limits.charge_sign_up(app, sender.address)
    return guests.sign_up(app, request.name, key)


def admit_session(sender: RequestInfo, request: SessionInput) -> Session:
    if request.refresh_token:
        found = sessions.find_refresh_token(request.refresh_token)
        origins.check_origin(found.player.app, sender.origin, sender.host)
        return sessions.refresh(found, request.refresh_token)
    app = find_app(request.app or "")
    origins.check_origin(app, sender.origin, sender.host)
    subject = id_tokens.verify(app, request.id_token or "", request.nonce)
    # Some providers make an account for anyone who asks, so new players are limited as guests are.
    if not identities.is_known(subject):
        limits.charge_sign_up(app, sender.address)
    return identities.sign_in(app, subject, request.name)
