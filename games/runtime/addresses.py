"""Which addresses the server will call for a customer."""

import asyncio
import ipaddress
import socket
import threading
from concurrent.futures import Future

import httpx
from aiohttp.abc import AbstractResolver, ResolveResult
from django.conf import settings

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")
_PRIVATE = "private, loopback and link-local addresses are refused"


class Refused(ValueError):
    """A target that the server will not call."""


def check_url(text: str) -> httpx.URL:
    """Check the URL's form. The addresses behind its host are checked at each connection."""
    try:
        url = httpx.URL(text)
        host = url.raw_host.decode("idna").rstrip(".")
    except (httpx.InvalidURL, UnicodeError):
        raise Refused("This is not a valid URL.") from None
    relaxed = settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE
    if not host or not (url.scheme == "https" or (relaxed and url.scheme == "http")):
        raise Refused("The URL must begin with https:// and a host.")
    if url.userinfo or (url.port is not None and not 0 < url.port < 65536):
        raise Refused("The URL can't hold a user name, a password or a port above 65535.")
    if not relaxed and _is_plainly_private(host):
        raise Refused(f"The host is not public; {_PRIVATE}.")
    return url


def is_public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        # These forms carry an IPv4 address, which is where the packets end up.
        if address in _NAT64:
            return is_public(ipaddress.IPv4Address(int(address) & 0xFFFFFFFF))
        if carried := address.ipv4_mapped or address.sixtofour:
            return is_public(carried)
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


class GuardedResolver(AbstractResolver):
    """The client connects to exactly the addresses that were checked, with no second look-up."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        addresses = await asyncio.wrap_future(_resolve_on_a_thread(host))
        relaxed = settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE
        if not relaxed and not all(is_public(ipaddress.ip_address(a)) for a in addresses):
            raise Refused(f"The host leads to an address that is not public; {_PRIVATE}.")
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in addresses
        ]

    async def close(self) -> None:
        """There is nothing to close."""


def _resolve_on_a_thread(host: str) -> Future[list[str]]:
    """A look-up can't be interrupted, so one that hangs gets a thread that nobody waits for.

    The client makes only one at a time for each host.
    """
    future: Future[list[str]] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(resolve(host))
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, name="resolver", daemon=True).start()
    return future


def _is_plainly_private(host: str) -> bool:
    try:
        # inet_aton also reads forms such as 127.1 and 0x7f000001, as a resolver would.
        return not is_public(ipaddress.ip_address(host if ":" in host else socket.inet_aton(host)))
    except (OSError, ValueError):
        return host.rpartition(".")[2] == "localhost"
