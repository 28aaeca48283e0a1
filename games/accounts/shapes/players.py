"""The shapes of players."""

import re
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from typing import Annotated

from django.utils import timezone
from pydantic import (
    AfterValidator,
    BeforeValidator,
    StrictBool,
    StringConstraints,
)

from engine.names import Expansion
from games.accounts.shapes.apps import App
from games.common.enums import Scope
from games.common.fields import (
    Expansions,
    Name,
    PlayerId,
)
from games.common.paging import PageQuery
from games.common.shapes import Id, Input, Output

# Null and "" both mean that a field is left out, so it takes a word to remove a value.
NONE = "none"


def _read_birth_date(value: object) -> date:
    try:
        day = value if isinstance(value, date) else date.fromisoformat(str(value).strip())
    except ValueError:
        day = None
    if (
        day is None
        or isinstance(value, int)
        or not date(1900, 1, 1) <= day <= timezone.now().date()
    ):
        raise ValueError("A birth date is a day since 1900 that has come, such as 1990-12-31.")
    return day


@cache
def _list_countries() -> set[str]:
    table = files("tzdata.zoneinfo").joinpath("iso3166.tab").read_text("utf-8")
    # Kosovo's code is in common use, though it is not in the standard.
    return {"XK", *re.findall(r"^([A-Z]{2})\t", table, re.MULTILINE)}


def _read_country(text: str) -> str:
    if (code := text.strip().upper()) not in _list_countries() and code != NONE.upper():
        raise ValueError("A country is its ISO 3166 code of two letters, such as DE.")
    return code


BirthDate = Annotated[date, BeforeValidator(_read_birth_date)]


class PlayerPath(Input):
    id: PlayerId


class PlayerInput(Input):
    """A player's details."""

    name: Name
    """The name that other players see. For 30 days after a moderator gave one, that one stays."""
    birth_date: BirthDate | None = None
    """For games in which the oldest starts, and to restrict a child. For the app key alone.

    If you leave it out, a stored date is removed, unless it is a child's."""
    restricted: StrictBool | None = None
    """Whether to protect them as a child, whatever their age. Leave it out to keep it."""


def _refuse_true(guest: bool) -> bool:
    if guest:
        raise ValueError("A guest can become a full player, but not the other way round.")
    return guest


class ProfileChanges(Input):
    """Changes to the caller. What is left out stays."""

    name: Name | None = None
    """The name that other players see."""

    avatar: (
        Annotated[str, StringConstraints(strip_whitespace=True, pattern="^[A-Za-z0-9_-]{1,32}$")]
        | None
    ) = None
    """The id of a picture in the client, or `none` to remove it."""
    country: Annotated[str, AfterValidator(_read_country)] | None = None
    """An ISO 3166 code of two letters, or `none` to remove it."""
    friends_only: StrictBool | None = None
    """Whether only friends may invite them."""
    incognito: StrictBool | None = None
    """Whether the public sees only a neutral name for them. A restricted player always has one."""


class PlayerChanges(ProfileChanges):
    """Changes to a player. What is left out stays."""

    guest: Annotated[StrictBool, AfterValidator(_refuse_true)] | None = None
    """False makes a guest a full player, with the same games and rating."""
    birth_date: BirthDate | None = None
    """Their date of birth. Under 16, they are restricted."""
    restricted: StrictBool | None = None
    """Whether to protect them as a child, whatever their age."""
    expansions: Expansions | None = None
    """All of the expansions that they own."""


class PlayersQuery(PageQuery):
    banned: bool | None = None
    """Only players who are banned, or only those who are not."""


class Player(Output):
    """One of an app's users. An erased player has neither id nor name."""

    id: Id | None
    """The id that the app gave this player. The public gets null for one who is incognito."""
    name: str | None
    """Their name, or a neutral one such as `Player 4711` if the caller may not see it."""

    avatar: str | None = None
    """The id of their picture in the client."""
    country: str | None = None
    """An ISO 3166 code of two letters."""


class Sanction(Output):
    """A mute or a ban."""

    since: datetime
    """When it began."""
    until: datetime | None
    """When it ends by itself, or null if it does not."""
    reason: str | None
    """What the player is told."""


class PlayerDetails(Player):
    """A player, with what only an app key with `read`, `play` or `moderate` may read."""

    birth_date: date | None
    """Their date of birth. Only the app key sees this."""
    guest: bool | None
    """Whether they are a guest. Only the app key sees this."""
    banned: bool | None
    """Whether they are banned. Only the app key sees this."""
    ban: Sanction | None
    """Their ban. Only the app key sees this."""
    mute: Sanction | None
    """Their mute. Only the app key sees this."""
    restricted: bool | None
    """Whether they are protected as a child. Only the app key sees this."""
    incognito: bool | None
    """Whether the public sees only a neutral name for them. Only the app key sees this."""
    expansions: list[Expansion] | None
    """The expansions that they own. Only the app key sees this."""
    created_at: datetime | None
    """When they were created. Only the app key sees this."""
    last_seen_at: datetime | None
    """When they last sent a request. Only the app key sees this."""


class Me(Output):
    """The caller."""

    id: Id | None
    """The player's id. It is null for an app key alone."""
    name: str | None
    """The player's name. It is null for an app key alone."""
    app: App
    """The app that the caller belongs to."""
    scope: Scope
    """What the credential may do."""
    guest: bool
    """Whether the player is a guest."""
    avatar: str | None
    """The id of their picture in the client."""
    country: str | None
    """An ISO 3166 code of two letters."""
    friend_code: str | None
    """What another player sends to become their friend. It needs `play`, and no access token."""
    friends_only: bool
    """Whether only friends may invite them."""
    incognito: bool
    """Whether the public sees only a neutral name for them."""
    restricted: bool
    """Whether they are protected as a child. Others can't tell."""
    expansions: list[Expansion]
    """The expansions that they own."""
    mute: Sanction | None
    """Null unless they are muted."""
    web_push_key: str
    """The app's public VAPID key, which is a browser's `applicationServerKey`."""


class Disqualification(Input):
    """Whom to take out of a ranking."""

    player: PlayerId
    """The player's id."""
