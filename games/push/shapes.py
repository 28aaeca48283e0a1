"""The shapes of devices, of a player's choice of notifications, and of an app's texts."""

from base64 import urlsafe_b64decode
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Self

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pydantic import AfterValidator, Field, StrictBool, StringConstraints, model_validator

from games.common.enums import EventType
from games.common.fields import VISIBLE, ClientKey, Language, no_repeats, one_of
from games.common.shapes import Id, Input, Output
from games.push.kinds import KINDS, NAME
from games.runtime.addresses import check_url


def decode(text: str) -> bytes:
    """Browsers leave the padding of base 64 out."""
    return urlsafe_b64decode(f"{text}==")


def _check_point(text: str) -> str:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), decode(text))
    except ValueError:
        raise ValueError("This is no P-256 public key in base 64.") from None
    return text


def _check_auth(text: str) -> str:
    if len(decode(text)) != 16:
        raise ValueError("This must be 16 bytes in base 64.")
    return text


def _check_private_key(text: str) -> str:
    with suppress(ValueError, TypeError, UnsupportedAlgorithm):
        if isinstance(load_pem_private_key(text.encode(), None), rsa.RSAPrivateKey):
            return text
    raise ValueError("This is no RSA private key in PEM.")


def _read_url(text: str) -> str:
    return str(check_url(text.strip()))


Base64 = Annotated[str, StringConstraints(strip_whitespace=True, pattern="^[ -~]{1,100}$")]


class PushService(StrEnum):
    """How a device is reached."""

    WEB_PUSH = "web_push"
    FCM = "fcm"


class WebPushKeysInput(Input):
    """The keys that a notification is encrypted for."""

    p256dh: Annotated[Base64, AfterValidator(_check_point)]
    """The browser's public key."""
    auth: Annotated[Base64, AfterValidator(_check_auth)]
    """Its secret."""


class WebPushInput(Input):
    """A browser's subscription, as its `toJSON()` gives it."""

    model_config = {"extra": "ignore"}

    endpoint: Annotated[str, Field(max_length=2000), AfterValidator(_read_url)]
    """A public https address."""
    keys: WebPushKeysInput
    """The keys."""


class DeviceInput(Input):
    """A device, with either `web_push` or `fcm_token`."""

    language: Language = "en"
    """The language of its notifications. One that Kingdom and the app lack gives English."""
    web_push: WebPushInput | None = None
    """A browser's subscription."""
    fcm_token: (
        Annotated[str, StringConstraints(strip_whitespace=True, pattern="^[!-~]{1,4096}$")] | None
    ) = None
    """A registration token of Firebase Cloud Messaging."""

    @model_validator(mode="after")
    def _check_one(self) -> Self:
        if (self.web_push is None) == (self.fcm_token is None):
            raise ValueError("A device has `web_push` or `fcm_token`, and not both.")
        return self


class DevicePath(Input):
    id: ClientKey


class Device(Output):
    """A device that gets notifications. Its address is never shown."""

    id: Id
    """The id that the client chose."""
    service: PushService
    """How it is reached."""
    language: str
    """The language of its notifications."""
    created_at: datetime
    """When it was first registered."""


class Notifications(Output):
    """Which notifications a player gets, on all of their devices."""

    turn: bool = True
    """That it is their turn."""
    turn_expiring: bool = True
    """That their turn is running out."""
    invitation: bool = True
    """That they are invited to a game."""
    friend_request: bool = True
    """That someone asks to be their friend."""
    message: bool = True
    """That someone has sent them a message."""
    game_end: bool = True
    """That one of their games has ended."""
    round: bool = True
    """That a tournament's round has begun."""


class NotificationsChanges(Input):
    """Kinds of notification to turn on or off. What is left out stays."""

    turn: StrictBool | None = None
    """That it is their turn."""
    turn_expiring: StrictBool | None = None
    """That their turn is running out."""
    invitation: StrictBool | None = None
    """That they are invited to a game."""
    friend_request: StrictBool | None = None
    """That someone asks to be their friend."""
    message: StrictBool | None = None
    """That someone has sent them a message."""
    game_end: StrictBool | None = None
    """That one of their games has ended."""
    round: StrictBool | None = None
    """That a tournament's round has begun."""


class LanguagePath(Input):
    language: Language


class NotificationTextInput(Input):
    """The words for one type of event. `{name}` stands for who invited, asked or wrote."""

    type: Annotated[EventType, one_of("type of notification", map(EventType, KINDS))]
    """An event that players are notified of."""
    # With a name in each, the longest of these still fit into the 4 KB of a push message.
    title: Annotated[str, Field(min_length=1, max_length=50), VISIBLE]
    """Up to 50 characters."""
    body: Annotated[str, Field(min_length=1, max_length=200), VISIBLE]
    """Up to 200 characters."""

    @model_validator(mode="after")
    def _check_name(self) -> Self:
        names = max(self.title.count(NAME), self.body.count(NAME))
        if names and NAME not in KINDS[self.type].body:
            raise ValueError(f"No player sends {self.type}, so its texts can't have {NAME}.")
        if names > 1:
            raise ValueError(f"A title and a body may each have {NAME} once.")
        return self


class NotificationTextsInput(Input):
    """All of an app's own texts in one language."""

    texts: Annotated[
        list[NotificationTextInput],
        Field(min_length=1, max_length=len(KINDS)),
        no_repeats("type", lambda text: text.type),
    ]
    """A type that is left out keeps its usual words."""


class NotificationText(Output):
    """An app's own words for one type of event."""

    type: EventType
    """The event."""
    title: str
    """The notification's title."""
    body: str
    """Its body."""


class NotificationTexts(Output):
    """An app's own texts in one language."""

    language: str
    """The language's tag, in lower case."""
    texts: list[NotificationText]
    """The types of event that the app has words for."""


class FirebaseInput(Input):
    """A service account's key file, as Firebase gives it."""

    model_config = {"extra": "ignore"}

    project_id: Annotated[str, Field(pattern="^[a-z0-9][a-z0-9.:-]{0,99}$")]
    """The Firebase project."""
    client_email: Annotated[str, Field(pattern="^[!-~]{1,255}$")]
    """The service account."""
    private_key: Annotated[str, Field(max_length=8000), AfterValidator(_check_private_key)]
    """Its key, which is stored encrypted and never shown again."""
    token_uri: Annotated[str, Field(max_length=200), AfterValidator(_read_url)] = (
        "https://oauth2.googleapis.com/token"
    )
    """Where the key is traded for access tokens."""


class Firebase(Output):
    """The service account with which an app's notifications are sent through FCM."""

    project_id: str
    """The Firebase project."""
    client_email: str
    """The service account."""
