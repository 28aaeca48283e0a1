"""An identity provider's public keys, which each process fetches and keeps."""

import json
import logging
import threading
import time
from concurrent.futures import Future, wait
from functools import lru_cache

import jwt

from games.common.errors import Code, Problem
from games.runtime import outbound

logger = logging.getLogger(__name__)

FRESH_SECONDS = 3600
# Through an outage of the provider, keys are used up to this age.
STALE_SECONDS = 24 * 3600
# After a failure, or a fetch for a key that we lack, no token can cause another for this long.
PAUSE_SECONDS = 10
# How long a request waits for a fetch. The fetch goes on, and the next request can use it.
WAIT_SECONDS = 4


class IssuerKeys:
    def __init__(self, issuer: str, jwks_uri: str) -> None:
        self._issuer, self._jwks_uri = issuer, jwks_uri
        self._lock = threading.Lock()
        self._keys: list[jwt.PyJWK] = []
        self._fetched_at = self._paused_at = float("-inf")
        self._fetch: Future[None] | None = None

    def get(self) -> list[jwt.PyJWK]:
        if time.time() - self._fetched_at > FRESH_SECONDS:
            self._refresh(pause=False)
        if time.time() - self._fetched_at > STALE_SECONDS:
            detail = "The identity provider's keys can't be fetched; try again shortly."
            raise Problem(Code.UNAVAILABLE, detail, cause="identity_provider")
        return self._keys

    def get_rotated(self) -> list[jwt.PyJWK]:
        """For a token whose key is unknown: it may be a new one."""
        self._refresh(pause=True)
        return self._keys

    def _refresh(self, *, pause: bool) -> None:
        """Fetch the keys again. Callers who ask during the fetch share its result."""
        with self._lock:
            is_idle = self._fetch is None or self._fetch.done()
            if is_idle and not 0 <= time.time() - self._paused_at < PAUSE_SECONDS:
                self._paused_at = time.time() if pause else self._paused_at
                self._fetch = outbound.start(self._load)
            fetch = self._fetch
        wait([fetch] if fetch else [], WAIT_SECONDS)

    async def _load(self, get: outbound.Get) -> None:
        try:
            url = self._jwks_uri or await self._discover(get)
            keys = jwt.PyJWKSet.from_dict(json.loads(await get(url))).keys
        except Exception as error:
            self._paused_at = time.time()
            logger.warning("The keys of %a can't be fetched: %.200a", self._issuer, error)
        else:
            self._keys = [key for key in keys if key.public_key_use in (None, "sig")]
            self._fetched_at = time.time()

    async def _discover(self, get: outbound.Get) -> str:
        url = f"{self._issuer.rstrip('/')}/.well-known/openid-configuration"
        document = json.loads(await get(url))
        if document["issuer"] != self._issuer:
            raise ValueError("Its discovery document names another issuer.")
        return str(document["jwks_uri"])


@lru_cache(maxsize=1000)
def get_issuer_keys(issuer: str, jwks_uri: str) -> IssuerKeys:
    """Keys are cached by issuer and `jwks_uri`, so one app can't supply another app's keys."""
    return IssuerKeys(issuer, jwks_uri)
