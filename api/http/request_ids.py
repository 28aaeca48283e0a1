"""The id of the request being served, which its answer, errors and log lines all carry."""

import random
import re
from contextvars import ContextVar
from ipaddress import ip_address, ip_network

from django.conf import settings

from api.http.asgi import TRANSPORT, Scope

request_id: ContextVar[str] = ContextVar("request_id", default="")
# The id that a trusted proxy gave this request, if it gave one.
forwarded_id: ContextVar[str] = ContextVar("forwarded_id", default="")

# It goes into headers, JSON and log lines as it is, so it must need no escaping.
_SAFE_ID = re.compile(rb"[\w.:;=+/@|-]{1,200}")


def begin_request() -> str:
    # It is no secret, so it needs no call to the system.
    request_id.set(forwarded_id.get() or f"{random.getrandbits(128):032x}")
    return request_id.get()


def read_forwarded_id(scope: Scope) -> str:
    given: bytes = dict(scope["headers"]).get(b"x-request-id", b"")
    transport = scope.get("state", {}).get(TRANSPORT) if given else None
    # The scope's `client` is by now whom the proxy forwards for, so ask the connection itself.
    peer = transport and transport.get_extra_info("peername")
    if not (peer and _SAFE_ID.fullmatch(given)):
        return ""
    address = ip_address(peer[0])
    is_trusted = any(address in ip_network(proxy) for proxy in settings.KINGDOM_TRUSTED_PROXIES)
    return given.decode() if is_trusted else ""
