"""Sending by Web Push: RFC 8030, encrypted as RFC 8291 says and signed as RFC 8292 does."""

import json
import time
from http import HTTPStatus
from urllib.parse import urlsplit

import http_ece
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings

from games.accounts.vapid import load_private_key, write_public_key
from games.models import Device
from games.push.composing import Push
from games.push.shapes import decode
from games.runtime.outbound import Message, Outcome, Post

SIGNATURE_SECONDS = 12 * 3600


async def send(device: Device, push: Push, post: Post) -> Outcome:
    subscription, key = device.web_push or {}, device.app.vapid_key
    url = urlsplit(subscription["endpoint"])
    claims = {
        "aud": f"{url.scheme}://{url.netloc}",
        "exp": int(time.time()) + SIGNATURE_SECONDS,
        "sub": settings.KINGDOM_PUSH_CONTACT,
    }
    signature = jwt.encode(claims, load_private_key(key), "ES256")
    headers = {
        "Authorization": f"vapid t={signature}, k={write_public_key(key)}",
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(push.seconds_to_live),
        "Topic": push.topic,
    }
    body = http_ece.encrypt(
        json.dumps(push.payload).encode(),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=decode(subscription["keys"]["p256dh"]),
        auth_secret=decode(subscription["keys"]["auth"]),
    )
    return await post(subscription["endpoint"], Message(headers, body))


def is_gone(outcome: Outcome) -> bool:
    return outcome.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
