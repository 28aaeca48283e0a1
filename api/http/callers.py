"""Admitting a request: who is calling, from where, and whether they are within their limits."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

from api.http import limits, origins, tenants
from games.accounts import sightings, usage
from games.accounts.callers import Caller, Visitor, check_claim, identify_visitor, read_claim
from games.accounts.credentials import Claim, look_up
from games.accounts.links import Presented, identify_by_link
from games.common.errors import Code, Problem
from games.runtime.rates import Charge, charge_all

_APP_PARAMETER = re.compile(r"(?:^|&)app=([^&]*)")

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
    app_id: str | None = None

    @classmethod
    def from_environ(cls, environ: Mapping[str, Any]) -> "RequestInfo":
        return cls(
            authorization=environ.get("HTTP_AUTHORIZATION"),
            player_id=environ.get("HTTP_X_PLAYER"),
            address=environ.get("REMOTE_ADDR", ""),
            origin=environ.get("HTTP_ORIGIN"),
            host=environ.get("HTTP_HOST", ""),
            accept_language=environ.get("HTTP_ACCEPT_LANGUAGE", ""),
            app_id=environ.get("HTTP_X_APP") or _read_app_parameter(environ),
        )

    @property
    def is_public(self) -> bool:
        """Whether it names an app in place of a credential. A bad credential is not overlooked."""
        return bool(self.app_id) and not (self.authorization or self.player_id or self.link)


def _read_app_parameter(environ: Mapping[str, Any]) -> str | None:
    """An `EventSource`, an `<img>` and a download can't send a header, so they send `?app=`."""
    query = environ.get("QUERY_STRING", "")
    found = _APP_PARAMETER.search(query) if query else None
    return unquote_plus(found[1]) if found else None


# Gives the id of the game that a request is a move in, if it is one.
FindMove = Callable[[], str | None]
# Who is calling, or the error that the request is answered with.
Admission = Caller | Exception

# A move in a batch has been admitted, together with the others, before Django sees it.
batch_admission: ContextVar[Admission | None] = ContextVar("batch_admission", default=None)


def admit(sender: RequestInfo, find_move: FindMove = lambda: None) -> Caller:
    """The caller may be banned. A permission decides whether that matters."""
    admission = batch_admission.get() or admit_all([(sender, find_move)])[0]
    if isinstance(admission, Exception):
        raise admission
    admitted.set(admission)
    return admission


def admit_all(requests: Sequence[tuple[RequestInfo, FindMove]]) -> list[Admission]:
    """Any number of requests take one trip to the database, and one to Redis."""
    senders = [sender for sender, _ in requests]
    identities = _identify_all(senders)
    refusals = charge_all(list(map(_prepare_charge, senders, identities)))
    return [
        _attempt(_let_in, *request, found, refusal)
        if isinstance(found, Caller)
        else refusal or found
        for request, found, refusal in zip(requests, identities, refusals, strict=True)
    ]


def _prepare_charge(sender: RequestInfo, found: Caller | Problem) -> Charge:
    if sender.is_public:
        return limits.prepare_public_charge(limits.find_network(sender.address))
    return limits.prepare_charge(found if isinstance(found, Caller) else None, sender.address)


def _identify_all(senders: Sequence[RequestInfo]) -> list[Caller | Problem]:
    claims = {sender: claim for sender in senders if (claim := _read_claim(sender))}
    found = dict(zip(claims, look_up(list(claims.values())), strict=True))

    def identify(sender: RequestInfo) -> Caller:
        if sender.link:
            return identify_by_link(*sender.link)
        if sender.is_public:
            visitor = Visitor(limits.find_network(sender.address))
            return identify_visitor(sender.app_id or "", visitor)
        if sender not in claims:
            detail = "Send the header `Authorization: Bearer <app key or player token>`."
            raise Problem(Code.UNAUTHENTICATED, detail)
        caller = check_claim(claims[sender], found[sender])
        tenants.remember(sender.authorization, caller)
        return caller

    return [_attempt(identify, sender) for sender in senders]


def _read_claim(sender: RequestInfo) -> Claim | None:
    scheme, _, secret = (sender.authorization or "").strip().partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        return None
    # An empty X-Player is refused as a bad id. Ignoring it would hand out the app's own powers.
    return read_claim(secret.strip(), sender.player_id and sender.player_id.strip())


def _let_in(
    sender: RequestInfo, find_move: FindMove, caller: Caller, refusal: Problem | None
) -> Caller:
    if not caller.is_public:
        usage.count(caller.app.pk, "requests")
    sightings.note(caller)
    if refusal and not limits.may_move_anyway(caller, find_move()):
        raise refusal
    if not caller.is_third_party:
        origins.check_origin(caller.app, sender.origin, sender.host)
    return caller


def _attempt(step: Callable[..., Caller], *arguments: object) -> Caller | Problem:
    try:
        return step(*arguments)
    except Problem as problem:
        return problem
