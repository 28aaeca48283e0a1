"""The shapes of apps, players and tokens."""

import re
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from typing import Annotated, Self
from zoneinfo import available_timezones

from django.utils import timezone
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    StrictInt,
    StringConstraints,
    model_validator,
)

from engine.bots import BotLevel
from engine.names import GOAL_CARDS, Expansion, Goal
from engine.setup import GOALS_IN_PLAY
from games.accounts.blocked_words import fold_word
from games.common.enums import Chat, ExpansionAccess, Scope
from games.common.fields import (
    DAY,
    Expansions,
    JsonObject,
    Name,
    Opponents,
    PlayerId,
    check_text,
    no_repeats,
    one_of,
)
from games.common.origins import read_origin
from games.common.paging import PageQuery
from games.common.shapes import Id, Input, Output, is_none
from games.rulebook.setups import Goals, Unscripted
from games.runtime.addresses import check_url

# Null and "" both mean that a field is left out, so it takes a word to remove a value.
NONE = "none"
MAX_KEEP_DAYS = 36_500


class App(Output):
    """One customer's backend."""

    id: Id
    """The app's public id."""
    name: str
    """The app's name."""
    chat: Chat
    """What its players may say to each other."""


class IdentityProvider(Output):
    """An OpenID Connect provider that signs an app's players in."""

    issuer: str
    """The `iss` of its ID tokens."""
    audience: str
    """Their `aud`: the app's client id or project id there."""
    jwks_uri: Annotated[str | None, Field(exclude_if=is_none)] = None
    """Where its keys are, if they are not found by discovery."""


def _check_jwks_uri(text: str) -> str:
    check_url(text)
    return text


def _check_issuer(text: str) -> str:
    url = check_url(text)
    if url.query or url.fragment:
        raise ValueError("An issuer has no query or fragment.")
    return text


class IdentityProviderInput(Input):
    """An OpenID Connect provider. List it once for each of the app's client ids there."""

    issuer: Annotated[
        str,
        Field(max_length=255, examples=["https://accounts.google.com"]),
        AfterValidator(str.strip),
        AfterValidator(_check_issuer),
    ]
    """The `iss` of its ID tokens, under which its discovery document lies."""
    audience: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255)]
    """Their `aud`: the app's client id or project id there."""
    jwks_uri: (
        Annotated[
            str, Field(max_length=255), AfterValidator(str.strip), AfterValidator(_check_jwks_uri)
        ]
        | None
    ) = None
    """Where its keys are, for a provider whose discovery document redirects or is missing."""


def _check_providers(providers: list[IdentityProviderInput]) -> list[IdentityProviderInput]:
    uris: dict[str, str] = {}
    for provider in providers:
        if (uri := provider.jwks_uri) and uris.setdefault(provider.issuer, uri) != uri:
            raise ValueError("One issuer is given two different values of `jwks_uri`.")
    return providers


def _read_time_zone(text: str) -> str:
    known = _list_time_zones()
    if (name := known.get(text.strip().lower())) is None:
        raise ValueError("A time zone is an IANA name, such as Europe/Berlin or UTC.")
    return name


@cache
def _list_time_zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


class DailyChallenge(Output):
    """What an app's challenge of each day is like."""

    bots: list[BotLevel]
    """The opponents."""
    time_zone: str
    """Where the day runs from midnight to midnight."""
    name: str | None
    """Each day's name."""
    setup: JsonObject | None
    """What is the same every day."""


class DailyChallengeInput(Input):
    """A challenge for each day, from today on. It replaces the app's earlier order whole."""

    enabled: StrictBool = True
    """False stops it. Today's challenge stays open."""
    bots: Opponents = [BotLevel.MEDIUM]
    """One to four opponents."""
    time_zone: Annotated[str, AfterValidator(_read_time_zone)] = "UTC"
    """Where the day runs from midnight to midnight, as an IANA name."""
    name: Name | None = None
    """Each day's name."""
    setup: Unscripted | None = None
    """What is the same every day. The rest is drawn."""


class AppSettings(App):
    """An app, with what it lets clients do without its backend."""

    allow_guests: bool
    """Whether anyone may sign up as a guest."""
    origins: list[str]
    """The web sites whose pages may call the API."""
    clocks_paused: bool
    """Whether all of the app's clocks stand still."""
    keep_games_days: int | None
    """How many days after its end a game is deleted. Null, the default, keeps games for ever."""
    identity_providers: list[IdentityProvider]
    """Who may sign the app's players in."""
    prune_guests: bool
    """Whether guests who never played and can no longer sign in are erased."""
    guests_in_rated_games: bool
    """Whether guests may play rated games."""
    expansions: list[Expansion]
    """The expansions that its games may have."""
    daily_challenge: DailyChallenge | None
    """The challenge that opens each day. It is null for none."""
    expansion_access: ExpansionAccess
    """Who must own an expansion for a game to have it."""
    exclude_goals: list[Goal]
    """The goal cards that are never drawn."""
    vacation_days: int
    """How many days in a year a player may stop their clocks."""
    blocked_words: list[str]
    """What names and messages may not hold."""


def _check_blockable(text: str) -> str:
    if not fold_word(text):
        raise ValueError("A blocked word needs more than punctuation.")
    return text


def _check_leaves_enough(goals: list[Goal]) -> list[Goal]:
    if len({*GOAL_CARDS} - {*goals}) < GOALS_IN_PLAY:
        raise ValueError("This must leave three goal cards of the base game to draw.")
    return goals


Blockable = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=60),
    AfterValidator(check_text),
    AfterValidator(_check_blockable),
]


class AppSettingsInput(Input):
    """Changes to an app. What is left out stays."""

    allow_guests: StrictBool | None = None
    """Whether anyone may sign up as a guest."""
    clocks_paused: StrictBool | None = None
    """Stop all of the app's clocks during an outage of its own, or start them again."""
    keep_games_days: Annotated[StrictInt, Field(ge=0, le=MAX_KEEP_DAYS)] | None = None
    """Delete games this many days after their end, unless imported. 0 sets it back to null."""
    origins: (
        Annotated[
            list[Annotated[str, AfterValidator(read_origin)]],
            Field(max_length=50),
            no_repeats("origin"),
        ]
        | None
    ) = None
    """All of the web sites whose pages may call the API, such as `https://play.example.com`."""
    identity_providers: (
        Annotated[
            list[IdentityProviderInput], Field(max_length=20), AfterValidator(_check_providers)
        ]
        | None
    ) = None
    """All of the providers who may sign the app's players in."""
    prune_guests: StrictBool | None = None
    """Erase guests who never played and can no longer sign in."""
    chat: Annotated[Chat, one_of("chat mode", Chat)] | None = None
    """What the app's players may say to each other."""
    guests_in_rated_games: StrictBool | None = None
    """If false, as in a new app, guests get no seat in a rated game and no rank in a challenge."""
    expansions: Expansions | None = None
    """All of the expansions that new games may ask for. `/rules` then lists their parts."""
    daily_challenge: DailyChallengeInput | None = None
    """Open a challenge each day."""
    expansion_access: Annotated[ExpansionAccess, one_of("access", ExpansionAccess)] | None = None
    """Who must own an expansion for a game to have it."""
    exclude_goals: Annotated[Goals, AfterValidator(_check_leaves_enough)] | None = None
    """All of the goal cards that are never drawn. A game can still name one."""
    vacation_days: Annotated[StrictInt, Field(ge=0, le=365)] | None = None
    """How many days in a year a player may stop their clocks."""
    blocked_words: Annotated[list[Blockable], Field(max_length=5000, fail_fast=True)] | None = None
    """All of the words and phrases that names and messages may not hold."""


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
    """The name that other players see."""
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


class TokenInput(Input):
    """A new token's options."""

    ttl_seconds: Annotated[StrictInt, Field(ge=1, le=365 * DAY)] = DAY
    """How long the token lasts."""
    scope: Annotated[Scope, one_of("scope", Scope)] = Scope.PLAY
    """What the token may do."""


class Player(Output):
    """One of an app's users. An erased player has neither id nor name."""

    id: Id | None
    """The id that the app gave this player."""
    name: str | None
    """The name that other players see."""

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
    """A player, with what only the app key may read."""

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
    expansions: list[Expansion] | None
    """The expansions that they own. Only the app key sees this."""
    created_at: datetime | None
    """When they were created. Only the app key sees this."""
    last_seen_at: datetime | None
    """When they last sent a request. Only the app key sees this."""


class Token(Output):
    """A credential that acts as one player."""

    token: str
    """The secret, which is shown only this once."""
    expires_at: datetime
    """When it stops working."""
    scope: Scope
    """What it may do."""
    refresh_token: Annotated[str | None, Field(exclude_if=is_none)] = None
    """Only a sign-up, a sign-in or a refresh gives one."""


class GuestInput(Input):
    """Someone who wants to play without a backend vouching for them."""

    app: Name
    """The app's public id."""
    name: Name
    """The name that other players see."""


class Session(Token):
    """A player who is signed in."""

    refresh_token: str
    """Buys a new token for a year from its last use. Keep it as you would a password."""
    player: Player
    """Who they are."""


class Guest(Session):
    """A new guest, with their first token."""


Secret = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=16_000)]


class IdentityInput(Input):
    """Proof of an account at one of the app's identity providers."""

    id_token: Secret
    """The ID token that the provider gave the client."""
    nonce: Secret | None = None
    """Needed if the token has a `nonce`: that value, or the one behind a SHA-256 digest in hex."""


class Identity(Output):
    """A linked account at an identity provider. Of its subject, only a hash is held."""

    id: Id
    """The id to unlink it by."""
    issuer: str
    """The provider."""
    created_at: datetime
    """When it was linked."""


class SessionInput(Input):
    """A `refresh_token` alone, or an `app` and an `id_token`."""

    refresh_token: Secret | None = None
    """From an earlier sign-up or sign-in."""
    app: Name | None = None
    """The app's public id."""
    id_token: Secret | None = None
    """An ID token from one of the app's identity providers."""
    nonce: Secret | None = None
    """Needed if the token has a `nonce`: that value, or the one behind a SHA-256 digest in hex."""
    name: Name | None = None
    """The name that other players see, if this sign-in creates the player."""

    @model_validator(mode="after")
    def _check_one_way(self) -> Self:
        refreshes = self.refresh_token and not (self.id_token or self.nonce or self.name)
        if not (refreshes or (self.app and self.id_token and not self.refresh_token)):
            raise ValueError("Send a `refresh_token` alone, or an `app` and an `id_token`.")
        return self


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
    """What another player sends to become their friend."""
    friends_only: bool
    """Whether only friends may invite them."""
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
