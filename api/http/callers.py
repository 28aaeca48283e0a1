"""Admitting a request: who is calling, from where, and whether they are within their limits."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple

from api.http import limits, origins, tenants
from games.accounts import sightings, usage
from games.accounts.callers import Caller, identify
from games.accounts.links import Presented, identify_by_link
from games.common.errors import Code, Problem

# The caller of the request being served, once `admit` has let them in.
admitted: ContextVar[Caller | None] = ContextVar("admitted", default=None)


class RequestInfo(NamedTuple):
    """What a request says about its sender, on any transport."""

    authorization: str | None
    player_id: str | None
    address: str
    origin: str | None
    host: str
    accept_language: str = ""
    # A signed link, which identifies the caller in place of the Authorization header.
    link: Presented | None = None

    @classmethod
    def from_environ(cls, environ: Mapping[str, Any]) -> "RequestInfo":
        return cls(
            authorization=environ.get("HTTP_AUTHORIZATION"),
            player_id=environ.get("HTTP_X_PLAYER"),
            address=environ.get("REMOTE_ADDR", ""),
            origin=environ.get("HTTP_ORIGIN"),
            host=environ.get("HTTP_HOST", ""),
            accept_language=environ.get("HTTP_ACCEPT_LANGUAGE", ""),
        )


def admit(sender: RequestInfo, find_move: Callable[[], str | None] = lambda: None) -> Caller:
    """The caller may be banned. A permission decides whether that matters."""
    try:
        caller = identify_sender(sender)
    except Problem:
        limits.charge_anonymous(sender.address)
        raise
    usage.count(caller.app.pk, "requests")
    sightings.note(caller)
    if caller.is_banned:
        # A banned player must not use up the budget that the app's other players share.
        limits.charge_anonymous(sender.address)
    else:
        limits.charge_caller(caller, find_move)
    origins.check_origin(caller.app, sender.origin, sender.host)
    admitted.set(caller)
    return caller


def identify_sender(sender: RequestInfo) -> Caller:
    if sender.link:
        return identify_by_link(*sender.link)
    scheme, _, secret = (sender.authorization or "").strip().partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        detail = "Send the header `Authorization: Bearer <app key or player token>`."
        raise Problem(Code.UNAUTHENTICATED, detail)
    # An empty X-Player is refused as a bad id. Ignoring it would hand out the app's own powers.
    caller = identify(secret.strip(), sender.player_id and sender.player_id.strip())
    tenants.remember(sender.authorization, caller)
    return caller
