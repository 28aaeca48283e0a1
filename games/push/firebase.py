"""An app's Firebase service account, and sending through FCM's HTTP v1 API."""

import asyncio
import json
import time
from base64 import urlsafe_b64encode
from functools import lru_cache
from http import HTTPStatus
from urllib.parse import urlencode

import jwt
from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac

from games.accounts.access import not_found
from games.models import App, Device, FirebaseAccount
from games.push.composing import Push
from games.push.shapes import Firebase, FirebaseInput
from games.runtime.outbound import Message, Outcome, Post

SCOPE = "https://www.googleapis.com/auth/firebase.messaging"
# Google's access tokens last an hour.
TOKEN_SECONDS = 3000
PAUSE_SECONDS = 10


def put_account(app: App, request: FirebaseInput) -> Firebase:
    encrypted = _get_cipher().encrypt(request.private_key.encode()).decode()
    fields = dict(request) | {"private_key": encrypted}
    FirebaseAccount.objects.update_or_create(app=app, defaults=fields)
    return get_account(app)


def get_account(app: App) -> Firebase:
    if row := FirebaseAccount.objects.filter(app=app).first():
        return Firebase.model_validate(row, from_attributes=True)
    raise not_found("Firebase service account")


def delete_account(app: App) -> None:
    FirebaseAccount.objects.filter(app=app).delete()


async def send(account: FirebaseAccount, device: Device, push: Push, post: Post) -> Outcome:
    access = _get_access(account.client_email, account.token_uri, account.private_key)
    if (token := await access.get_token(post)) is None:
        return Outcome(None, access.error)
    message = {
        "token": device.fcm_token,
        "notification": {name: push.payload[name] for name in ("title", "body")},
        "data": {name: value for name, value in push.payload.items() if value},
        "android": {
            "collapse_key": push.topic,
            "ttl": f"{push.seconds_to_live}s",
            "notification": {"tag": push.topic},
        },
        "apns": {
            "headers": {
                "apns-collapse-id": push.topic,
                "apns-expiration": str(int(time.time()) + push.seconds_to_live),
            }
        },
    }
    url = f"{settings.KINGDOM_FCM_URL}/v1/projects/{account.project_id}/messages:send"
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    outcome = await post(url, Message(headers, json.dumps({"message": message}).encode()))
    if outcome.status == HTTPStatus.UNAUTHORIZED:
        access.forget_token()
    return outcome


def is_gone(outcome: Outcome) -> bool:
    """A 404 alone could also mean that the project is wrong."""
    return outcome.status == HTTPStatus.NOT_FOUND and b"UNREGISTERED" in outcome.body


class _Access:
    """One service account's access token. Only the event loop of outbound calls touches it."""

    def __init__(self, email: str, token_uri: str, encrypted_key: str) -> None:
        self._email, self._token_uri, self._encrypted_key = email, token_uri, encrypted_key
        self._lock, self._good_until, self.error = asyncio.Lock(), 0.0, ""
        self._token: str | None = None

    async def get_token(self, post: Post) -> str | None:
        async with self._lock:
            if time.monotonic() > self._good_until:
                self._token = await self._fetch(post)
                self._good_until = time.monotonic() + (
                    TOKEN_SECONDS if self._token else PAUSE_SECONDS
                )
        return self._token

    def forget_token(self) -> None:
        self._good_until = 0

    async def _fetch(self, post: Post) -> str | None:
        now = int(time.time())
        claims = {
            "iss": self._email,
            "scope": SCOPE,
            "aud": self._token_uri,
            "iat": now,
            "exp": now + 3600,
        }
        try:
            key = _get_cipher().decrypt(self._encrypted_key)
        except InvalidToken:
            self.error = (
                "KINGDOM_SECRET_KEY has changed, so the service account must be added again."
            )
            return None
        form = {
            "grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer",
            "assertion": jwt.encode(claims, key, "RS256"),
        }
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        outcome = await post(self._token_uri, Message(headers, urlencode(form).encode()))
        self.error = f"The service account got no access token. {outcome.error}"
        try:
            return None if outcome.error else str(json.loads(outcome.body)["access_token"])
        except (ValueError, KeyError, TypeError):
            return None


_get_access = lru_cache(maxsize=1000)(_Access)


def _get_cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("games.push", "", algorithm="sha256").digest()))
