"""The shapes of an app and its settings."""

from typing import Annotated

from pydantic import (
    AfterValidator,
    Field,
    StrictBool,
    StrictInt,
    StringConstraints,
)

from engine.bots import BotLevel
from engine.names import GOAL_CARDS, Expansion, Goal
from engine.setup import GOALS_IN_PLAY
from games.accounts.blocked_words import simplify_word
from games.common.enums import Chat, ExpansionAccess
from games.common.fields import (
    Expansions,
    JsonObject,
    Name,
    Opponents,
    TurnSeconds,
    check_text,
    no_repeats,
    one_of,
)
from games.common.origins import read_origin
from games.common.shapes import Id, Input, Output, is_none
from games.common.time_zones import read_iana_name
from games.rulebook.setups import Goals, Unscripted
from games.runtime.addresses import check_url

MAX_KEEP_DAYS = 36_500


class App(Output):
    """One customer's backend."""

    id: Id
    """The app's public id."""
    name: str
    """The app's name."""
    chat: Chat
    """What its players may say to each other."""
    public_api: bool
    """Whether anyone may read what is public, and players may use third-party clients."""


class IdentityProvider(Output):
    """An OpenID Connect provider that signs an app's players in."""

    issuer: str
    """The `iss` of its ID tokens."""
    audience: str
    """Their `aud`: the app's client id or project id there."""
    trusted_audiences: Annotated[list[str] | None, Field(exclude_if=is_none)] = None
    """The other audiences that they may have beside it."""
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


Audience = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=255),
    AfterValidator(check_text),
]


class IdentityProviderInput(Input):
    """An OpenID Connect provider. List it once for each of the app's client ids there."""

    issuer: Annotated[
        str,
        Field(max_length=255, examples=["https://accounts.google.com"]),
        AfterValidator(str.strip),
        AfterValidator(_check_issuer),
    ]
    """The `iss` of its ID tokens, under which its discovery document lies."""
    audience: Audience
    """Their `aud`: the app's client id or project id there."""
    trusted_audiences: Annotated[list[Audience], Field(max_length=20)] | None = None
    """The other audiences that they may have beside it, as Unity's tokens do."""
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
    time_zone: Annotated[str, AfterValidator(read_iana_name)] = "UTC"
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
    rated_clocks: list[int]
    """The values of `turn_seconds` with which a player's own ticket can be rated."""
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
    if not simplify_word(text):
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

    removable = frozenset({"keep_games_days", "daily_challenge"})

    allow_guests: StrictBool | None = None
    """Whether anyone may sign up as a guest."""
    public_api: StrictBool | None = None
    """Let anyone read what is public, and let players use third-party clients."""
    clocks_paused: StrictBool | None = None
    """Stop all of the app's clocks during an outage of its own, or start them again."""
    keep_games_days: Annotated[StrictInt, Field(ge=0, le=MAX_KEEP_DAYS)] | None = None
    """Delete games this many days after their end, unless imported. Null or 0 keeps them."""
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
    """All of the providers who may sign players in. The key needs the scope `play` as well."""
    prune_guests: StrictBool | None = None
    """Erase guests who never played and can no longer sign in."""
    chat: Annotated[Chat, one_of("chat mode", Chat)] | None = None
    """What the app's players may say to each other."""
    guests_in_rated_games: StrictBool | None = None
    """If false, as in a new app, guests get no seat in a rated game and no rank in a challenge."""
    rated_clocks: Annotated[list[TurnSeconds], Field(max_length=20), no_repeats("clock")] | None = (
        None
    )
    """All of the values of `turn_seconds` with which a player's own ticket can be rated."""
    expansions: Expansions | None = None
    """All of the expansions that new games may ask for. `/rules` then lists their parts."""
    daily_challenge: DailyChallengeInput | None = None
    """Open a challenge each day. Null stops it."""
    expansion_access: Annotated[ExpansionAccess, one_of("access", ExpansionAccess)] | None = None
    """Who must own an expansion for a game to have it."""
    exclude_goals: Annotated[Goals, AfterValidator(_check_leaves_enough)] | None = None
    """All of the goal cards that are never drawn. A game can still name one."""
    vacation_days: Annotated[StrictInt, Field(ge=0, le=365)] | None = None
    """How many days in a year a player may stop their clocks."""
    blocked_words: Annotated[list[Blockable], Field(max_length=5000, fail_fast=True)] | None = None
    """All of the words and phrases that names and messages may not hold."""
