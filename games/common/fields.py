"""Field types that several shapes share."""

import re
import reprlib
from collections.abc import Callable, Hashable, Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, NewType, TypeVar, cast

from django.conf import settings
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictInt,
    StringConstraints,
    WithJsonSchema,
)

from engine.bots import BotLevel
from engine.formats.fields import find_hex
from engine.hexes import NAMES
from engine.names import LAND, Expansion, Goal, Terrain, Tile
from engine.rulesets import BASE_GAME, RULESETS
from engine.setup import MAX_SEATS, MIN_SEATS
from games.common.compact_json import write_json
from games.common.shapes import Id
from games.common.text import remove_controls, shows_something

Hex = NewType("Hex", str)
Json = NewType("Json", object)

MAX_VERSION = 2**31 - 1

# A request may name what any ruleset has. `rulebook.setups` checks it against the game's own.
_SECTIONS = dict.fromkeys(name for rules in RULESETS for name in rules.sections)
ALL_GOAL_CARDS = dict.fromkeys(goal for rules in RULESETS for goal in rules.goal_cards)

_PLAYER_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:|-]{0,127}")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

T = TypeVar("T")


def one_of(kind: str, names: Iterable[StrEnum], *, more: Iterable[StrEnum] = ()) -> BeforeValidator:
    """Read a name in any letter case, with spaces around it.

    `more` are those of expansions, which a refusal does not list to apps that may not use them.
    """
    listed = {name.value: name for name in names}
    known = listed | {name.value: name for name in more}
    offer = ", ".join(listed) + (", or what `/rules` adds" if known != listed else "")

    def read(value: object) -> StrEnum:
        if isinstance(value, str) and (name := known.get(value.strip().lower())):
            return name
        raise ValueError(f"{reprlib.repr(value)} is no {kind}; choose from {offer}.")

    return BeforeValidator(read)


def no_repeats(kind: str, key: Callable[[T], Hashable] = lambda item: item) -> AfterValidator:
    """Refuse a list in which two items have the same key. A key of None never clashes."""

    def check(items: list[T]) -> list[T]:
        keys = [key(item) for item in items]
        for index, name in enumerate(keys):
            if name is not None and name in keys[:index]:
                raise ValueError(f"The {kind} {name} is named twice; each may appear once.")
        return items

    return AfterValidator(check)


def check_text(text: str) -> str:
    """Refuse NUL and lone surrogates, which PostgreSQL can't store and SQLite would accept."""
    if _UNSTORABLE.search(text):
        raise ValueError("Text can't hold NUL or a lone surrogate.")
    return text


def check_player_id(text: str) -> str:
    if "@" in text:
        raise ValueError("Other players see a player's id, so it can't be an e-mail address.")
    if not _PLAYER_ID.fullmatch(text):
        raise ValueError(
            "A player's id is 1 to 128 of A-Z, a-z, 0-9 and . _ : | -, "
            "starting with a letter or digit."
        )
    return text


def _read_hex(text: str) -> str:
    if hex_ := find_hex(text):
        return NAMES[hex_]
    raise ValueError(f"{reprlib.repr(text)} is no hex; name one from A1 to T20.")


def _read_time(value: object) -> datetime:
    if isinstance(value, str):
        # In a query string, a zone's `+` that was not escaped arrives as a space.
        value = re.sub(r"(?<=:\d\d|\d{3}) (?=\d\d:\d\d$)", "+", value)
    try:
        time = value if isinstance(value, datetime) else datetime.fromisoformat(cast("str", value))
        if time.tzinfo:
            return time.astimezone(UTC)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError("A time is RFC 3339 with its zone, such as 2026-01-31T12:00:00Z.")


def _visible(what: str) -> AfterValidator:
    """Remove control characters, and refuse a text that then shows nothing."""

    def read(text: str) -> str:
        text = remove_controls(check_text(text))
        if not shows_something(text):
            raise ValueError(f"{what} can't be empty.")
        return text

    return AfterValidator(read)


HexName = Annotated[
    Hex, AfterValidator(_read_hex), WithJsonSchema({"type": "string", "examples": ["K7"]})
]
PlayerId = Annotated[
    Id,
    AfterValidator(check_player_id),
    WithJsonSchema({"type": "string", "pattern": f"^{_PLAYER_ID.pattern}$", "examples": ["ada"]}),
]
Name = Annotated[
    str, Field(min_length=1, max_length=settings.KINGDOM_MAX_NAME_LENGTH), _visible("A name")
]
Slug = Annotated[
    Id,
    StringConstraints(
        strip_whitespace=True, to_lower=True, pattern="^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"
    ),
]
VISIBLE = _visible("This text")
Remark = Annotated[str, Field(min_length=1, max_length=500), VISIBLE]
JSON_OBJECT = WithJsonSchema({"type": "object", "additionalProperties": True})
JsonObject = Annotated[Json, JSON_OBJECT]
Time = Annotated[datetime, BeforeValidator(_read_time)]
Version = Annotated[StrictInt, Field(ge=0, le=MAX_VERSION)]
TileName = Annotated[Tile, one_of("tile", BASE_GAME.tiles, more=Tile)]
SectionName = Annotated[Tile, one_of("section", BASE_GAME.sections, more=_SECTIONS)]
GoalName = Annotated[Goal, one_of("goal card", BASE_GAME.goal_cards, more=ALL_GOAL_CARDS)]
Expansions = Annotated[
    list[Annotated[Expansion, one_of("expansion", Expansion)]],
    Field(max_length=10),
    no_repeats("expansion"),
]
CardName = Annotated[Terrain, one_of("terrain card", LAND)]

DAY = 24 * 60 * 60


def _check_metadata(value: object) -> object:
    if not isinstance(value, dict):
        raise ValueError("Metadata must be a JSON object.")
    size = len(write_json(value).encode())
    if size > settings.KINGDOM_MAX_METADATA_BYTES:
        raise ValueError(
            f"Metadata is {size} bytes; the limit is {settings.KINGDOM_MAX_METADATA_BYTES}."
        )
    return value


Metadata = Annotated[Json, AfterValidator(_check_metadata), JSON_OBJECT]
TurnSeconds = Annotated[StrictInt, Field(ge=5, le=14 * DAY)]
BankSeconds = Annotated[StrictInt, Field(ge=0, le=90 * DAY)]
# A name that a client makes up, such as that of a device.
ClientKey = Annotated[Id, Field(pattern="^[A-Za-z0-9][A-Za-z0-9._:-]{0,63}$")]


def _read_language(tag: str) -> str:
    """Keep the language, script and region, without preferences such as `-u-fw-mon` or `@rg=…`."""
    form = "[a-z]{2,3}([-_]+#?[a-z0-9]{1,8})*([.@][!-~]+)?"
    if len(tag) > 255 or not re.fullmatch(form, tag):
        raise ValueError("This is no language tag, such as `de` or `pt-BR`.")
    named = re.split(r"[.@]|-#?[a-z0-9]\b", tag.replace("_", "-"))[0]
    return "-".join(re.findall("[a-z0-9]+", named)[:3])


# A language tag, or a locale as Android, iOS or POSIX writes it.
Language = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True), AfterValidator(_read_language)
]
BotName = Annotated[BotLevel, one_of("bot", BotLevel)]
Opponents = Annotated[list[BotName], Field(min_length=MIN_SEATS - 1, max_length=MAX_SEATS - 1)]
