"""Letting a request in: who is calling, from where, and whether they are within their limits."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from api import limits, origins
from games import access
from games.access import Caller
from games.errors import Code, Problem
from games.shapes.players import Guest, GuestInput
from games.usecases import guests


class Visit(NamedTuple):
    """What a request says about its sender, on any transport."""

    authorization: str | None
    player_id: str | None
    address: str
    origin: str | None
    host: str

    @classmethod
    def from_environ(cls, environ: Mapping[str, Any]) -> "Visit":
        return cls(
            authorization=environ.get("HTTP_AUTHORIZATION"),
            player_id=environ.get("HTTP_X_PLAYER"),
            address=environ.get("REMOTE_ADDR", ""),
            origin=environ.get("HTTP_ORIGIN"),
            host=environ.get("HTTP_HOST", ""),
        )


def admit(visit: Visit) -> Caller:
    try:
        caller = _identify(visit)
    except Problem:
        limits.charge_stranger(visit.address)
        raise
    limits.charge_caller(caller)
    origins.check_origin(caller.app, visit.origin, visit.host)
    return caller


def admit_guest(visit: Visit, request: GuestInput) -> Guest:
    app = guests.find_host(request.app)
    origins.check_origin(app, visit.origin, visit.host)
    limits.charge_sign_up(app, visit.address)
    return guests.sign_up(app, request.name)


def _identify(visit: Visit) -> Caller:
    scheme, _, secret = (visit.authorization or "").strip().partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        detail = "Send the header `Authorization: Bearer <app key or player token>`."
        raise Problem(Code.UNAUTHENTICATED, detail)
    # An empty X-Player is refused as a bad id. Ignoring it would hand out the app's own powers.
    return access.identify(secret.strip(), visit.player_id and visit.player_id.strip())
