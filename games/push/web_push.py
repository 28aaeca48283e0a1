"""Sending by Web Push: RFC 8030, encrypted as RFC 8291 says and signed as RFC 8292 does."""

import time
from functools import lru_cache
from http import HTTPStatus
from urllib.parse import urlsplit

import http_ece
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings

from games.accounts.vapid import load_private_key, write_public_key
from games.common.compact_json import write_json
from games.models import Device
from games.push.composing import Push
from games.push.shapes import decode
from games.runtime.outbound import Message, Outcome, Post

# Apple asks that a token be replaced at most once an hour, and refuses one that lasts over a day.
TOKEN_USED_SECONDS = 6 * 3600
TOKEN_VALID_SECONDS = 12 * 3600


async def send(device: Device, push: Push, post: Post) -> Outcome:
    subscription = device.web_push or {}
    url = urlsplit(subscription["endpoint"])
    signer = _get_signer(device.app.vapid_key, f"{url.scheme}://{url.netloc}")
    headers = {
        "Authorization": signer.get_authorization(),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(push.seconds_to_live),
        "Topic": push.topic,
        "Urgency": "high" if push.is_urgent else "normal",
    }
    body = http_ece.encrypt(
        write_json(push.payload).encode(),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=decode(subscription["keys"]["p256dh"]),
        auth_secret=decode(subscription["keys"]["auth"]),
    )
    # Each service gives the reason for a refusal in a form of its own.
    return (await post(subscription["endpoint"], Message(headers, body))).quote()


def is_gone(outcome: Outcome) -> bool:
    return outcome.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class _Signer:
    """One app's token for one service. Only the event loop of outbound calls touches it."""

    def __init__(self, key: str, origin: str) -> None:
        self._key, self._origin = key, origin
        self._authorization, self._signed_at = "", 0

    def get_authorization(self) -> str:
        now = int(time.time())
        if abs(now - self._signed_at) > TOKEN_USED_SECONDS:
            claims = {
                "aud": self._origin,
                "exp": now + TOKEN_VALID_SECONDS,
                "sub": settings.KINGDOM_PUSH_CONTACT,
            }
            token = jwt.encode(claims, load_private_key(self._key), "ES256")
            self._authorization = f"vapid t={token}, k={write_public_key(self._key)}"
            self._signed_at = now
        return self._authorization


_get_signer = lru_cache(maxsize=10_000)(_Signer)
