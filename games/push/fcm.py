"""Sending through the HTTP v1 API of Firebase Cloud Messaging."""

import asyncio
import json
import time
from functools import lru_cache
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlencode

import jwt
from django.conf import settings

from games.models import Device, FirebaseAccount
from games.push.composing import Push
from games.push.firebase import decrypt_key
from games.runtime.outbound import Message, Outcome, Post

SCOPE = "https://www.googleapis.com/auth/firebase.messaging"
# Google's access tokens last an hour.
TOKEN_SECONDS = 3000
# FCM asks for these waits before a retry: after any failure, and after a 429.
PAUSE_SECONDS = 10
QUOTA_PAUSE_SECONDS = 60


class _Error(NamedTuple):
    code: str = ""
    message: str = ""
    # The parts of the request that were at fault.
    fields: tuple[str, ...] = ()


async def send(account: FirebaseAccount, device: Device, push: Push, post: Post) -> Outcome:
    access = _get_access(account.client_email, account.token_uri, account.private_key)
    if (token := await access.get_token(post)) is None:
        return Outcome(None, access.error)
    url = f"{settings.KINGDOM_FCM_URL}/v1/projects/{account.project_id}/messages:send"
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    outcome = await post(url, Message(headers, _write_message(device, push)))
    if not outcome.error:
        return outcome
    error = _read_error(outcome)
    # That code is about the project's key for Apple, and a new access token would not help.
    if outcome.status == HTTPStatus.UNAUTHORIZED and error.code != "THIRD_PARTY_AUTH_ERROR":
        access.forget_token()
    pause = QUOTA_PAUSE_SECONDS if outcome.status == HTTPStatus.TOO_MANY_REQUESTS else PAUSE_SECONDS
    outcome = outcome._replace(retry_after=max(pause, outcome.retry_after or 0))
    return outcome.quote(error.code and f"{error.code}: {error.message}")


def is_gone(outcome: Outcome) -> bool:
    """Whether FCM blames the device's token. A status alone could also mean a wrong project."""
    error = _read_error(outcome)
    if error.fields:
        return "message.token" in error.fields
    return error.code in ("UNREGISTERED", "SENDER_ID_MISMATCH", "INVALID_ARGUMENT")


def _write_message(device: Device, push: Push) -> bytes:
    message = {
        "token": device.fcm_token,
        "notification": {name: push.payload[name] for name in ("title", "body")},
        "data": {name: value for name, value in push.payload.items() if value},
        "android": {
            "collapse_key": push.topic,
            "priority": "high" if push.is_urgent else "normal",
            "ttl": f"{push.seconds_to_live}s",
            "notification": {"tag": push.topic, "sound": "default"},
        },
        "apns": {
            "headers": {
                "apns-collapse-id": push.topic,
                "apns-expiration": str(int(time.time()) + push.seconds_to_live),
            },
            "payload": {"aps": {"sound": "default"}},
        },
    }
    return json.dumps({"message": message}).encode()


def _read_error(outcome: Outcome) -> _Error:
    """FCM's own code is among the details, if the request got as far as FCM."""
    try:
        error = json.loads(outcome.body)["error"]
        details = error.get("details", ())
        code = next((detail["errorCode"] for detail in details if "errorCode" in detail), "")
        faults = [fault for detail in details for fault in detail.get("fieldViolations", ())]
        return _Error(code, error.get("message", ""), tuple(f.get("field") for f in faults))
    except (ValueError, LookupError, TypeError, AttributeError):
        return _Error()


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
        if (key := decrypt_key(self._encrypted_key)) is None:
            self.error = (
                "The Firebase key was encrypted with another secret key. Put that in "
                "KINGDOM_SECRET_KEY_FALLBACKS, or add the service account again."
            )
            return None
        form = {
            "grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer",
            "assertion": jwt.encode(claims, key, "RS256"),
        }
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        outcome = await post(self._token_uri, Message(headers, urlencode(form).encode()))
        self.error = f"The service account got no access token. {outcome.quote().error}"
        try:
            return None if outcome.error else str(json.loads(outcome.body)["access_token"])
        except (ValueError, KeyError, TypeError):
            return None


_get_access = lru_cache(maxsize=1000)(_Access)
