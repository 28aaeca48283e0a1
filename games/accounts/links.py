"""Links for a browser's `EventSource` and `<img>`, which can't send a header.

A link is signed and not stored. It names its maker's credential, which is looked up on each use.
"""

import re
from datetime import datetime, timedelta
from typing import Annotated, NamedTuple

from django.core import signing
from django.utils import timezone
from pydantic import Field, StrictInt

from games.accounts.callers import Caller, Visitor, confirm
from games.common.errors import Code, Problem
from games.common.shapes import Input, Output
from games.models import ApiKey, App, Player, Token

PREFIX = "kd_link_"
API = "/api/v1"
LINKABLE = re.compile(r"/events/stream|/games/(?P<game>[0-9a-f-]{36})/(stream|board\.svg)")

# An `EventSource` reconnects by itself, and only ever to the address that it was given.
RESUMABLE_FOR = timedelta(days=1)
_SALT = "games.links"


class Presented(NamedTuple):
    """A link as a request uses it."""

    link: str
    path: str
    is_resuming: bool


class LinkInput(Input):
    """What a link is for."""

    path: Annotated[str, Field(max_length=100, examples=["/events/stream"])]
    """`/events/stream`, `/games/{id}/stream` or `/games/{id}/board.svg`."""
    ttl_seconds: Annotated[StrictInt, Field(ge=1, le=3600)] = 300
    """How long it can be opened. A stream goes on after that, and can be resumed for a day."""


class Link(Output):
    """An address that reads one stream or picture as its maker, with no header."""

    url: str
    """A path and a query on this server. Add the route's own parameters with `&`."""
    expires_at: datetime
    """When it can no longer be opened."""


def read_path(request: LinkInput) -> re.Match[str]:
    match = LINKABLE.fullmatch(request.path.strip().removeprefix(API).removesuffix("/"))
    if match is None:
        detail = "A link is for /events/stream, /games/{id}/stream or /games/{id}/board.svg."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/path")
    return match


def sign(caller: Caller, path: str, seconds: int) -> Link:
    credential, expires_at = caller.credential, timezone.now() + timedelta(seconds=seconds)
    assert not isinstance(credential, Visitor)
    if isinstance(credential, Token):
        expires_at = min(expires_at, credential.expires_at)
    # After a restore, another credential may have the same key, but not the same time.
    made_at = credential.created_at.timestamp()
    player_pk = caller.player and caller.player.pk
    facts = [
        isinstance(credential, Token),
        credential.pk,
        made_at,
        player_pk,
        expires_at.timestamp(),
    ]
    link = signing.dumps(facts, salt=f"{_SALT}:{path}")
    return Link(url=f"{API}{path}?link={PREFIX}{link}", expires_at=expires_at)


def identify_by_link(link: str, path: str, is_resuming: bool) -> Caller:
    """Give the caller who made the link, if it was made for this path."""
    path = path.removeprefix(API).removesuffix("/")
    salt = f"{_SALT}:{path}"
    refusal = Problem(
        Code.UNAUTHENTICATED, "This link is not for this address, or has been revoked."
    )
    try:
        # An earlier key may have leaked, and its holder could name any player in a link.
        is_token, pk, made_at, player_pk, expires_at = signing.loads(
            link.removeprefix(PREFIX), salt=salt, fallback_keys=[]
        )
    except signing.BadSignature:
        raise refusal from None
    if is_resuming and path.endswith("/stream"):
        expires_at += RESUMABLE_FOR.total_seconds()
    if expires_at <= timezone.now().timestamp():
        raise Problem(Code.TOKEN_EXPIRED, "This link has expired; ask for a new one.")
    credential = (Token if is_token else ApiKey).objects.filter(pk=pk).first()
    player = Player.objects.filter(pk=player_pk).first()
    if credential is None or credential.created_at.timestamp() != made_at:
        raise refusal
    # `confirm` finds the app, and refuses a player who has since been erased or banned.
    if player_pk and not (player and player.external_id):
        raise refusal
    return confirm(Caller(App(), credential, player))
