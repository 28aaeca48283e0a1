"""Which app's queue a request waits in. That must be known before it has a thread to look it up."""

from collections.abc import Hashable

MAX_CREDENTIALS_KNOWN = 50_000

# The app that each credential, by its hash, was last found to belong to. It grants nothing.
_apps: dict[int, int] = {}


def remember_app(authorization: str | None, app_pk: int) -> None:
    if len(_apps) >= MAX_CREDENTIALS_KNOWN:
        _apps.clear()
    _apps[hash(authorization)] = app_pk


def find_tenant(authorization: str | None) -> Hashable:
    """Credentials that this process has not yet seen share one queue."""
    return _apps.get(hash(authorization), "unknown")
