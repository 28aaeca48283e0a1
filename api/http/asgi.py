"""Talking to one client over ASGI."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping
from functools import lru_cache
from ipaddress import ip_address
from typing import Any

from django.conf import settings

Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Scope]]
Send = Callable[[Scope], Awaitable[None]]

# Our protocol puts the connection's transport into the scope's state under this key. ASGI can only
# close politely, which waits for the client to read, and can't tell at a glance that it has left.
TRANSPORT = "transport"
UNKNOWN_ADDRESS = "0.0.0.0"


def drop_slow_reader(scope: Scope, send: Send) -> Send:
    """Wrap `send`, so that a client whose buffer stays full loses its connection."""

    async def send_in_time(message: Scope) -> None:
        try:
            async with asyncio.timeout(settings.KINGDOM_SLOW_READER_SECONDS):
                await send(message)
        except TimeoutError:
            if transport := scope.get("state", {}).get(TRANSPORT):
                transport.abort()
            raise ConnectionAbortedError from None

    return send_in_time


def has_left(scope: Scope) -> bool:
    transport = scope.get("state", {}).get(TRANSPORT)
    return bool(transport and transport.is_closing())


def read_headers(scope: Scope) -> dict[str, str]:
    """The headers and the client's address, under their WSGI names."""
    environ: dict[str, str] = {}
    for raw_name, raw_value in scope["headers"]:
        # WSGI can't tell X_Player from X-Player, and a proxy that strips one may pass the other.
        if b"_" not in raw_name:
            name = "HTTP_" + raw_name.decode("latin-1").upper().replace("-", "_")
            value = raw_value.decode("latin-1")
            environ[name] = f"{environ[name]},{value}" if name in environ else value
    return environ | {"REMOTE_ADDR": _read_address((scope.get("client") or ("",))[0])}


@lru_cache(maxsize=4096)
def _read_address(text: str) -> str:
    """A proxy may forward anything, such as "unknown". All such clients count as one."""
    try:
        return str(ip_address(text.partition("%")[0]))
    except ValueError:
        return UNKNOWN_ADDRESS
