"""Whose wrong passwords count together, and which of them a log-in forgives."""

from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from axes.utils import reset
from django.http import HttpRequest


def find_address(request: HttpRequest) -> str | None:
    """A whole /64 of IPv6 counts as its first address, since one customer holds all of it."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False)[0])
    return str(address)


def forgive_own_slips(request: HttpRequest, user: Any, **details: Any) -> None:
    """django-axes' own reset would also forget this address's guesses at other accounts."""
    reset(ip=find_address(request), username=user.get_username())
