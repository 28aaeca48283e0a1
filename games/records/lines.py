"""A line of the export of records: a record, and what its game was played for.

DuckDB settles a file's columns from its first lines, and refuses a later line that has others. So
every line has every field, at every depth, and all times have the same length.
"""

import json
from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import BaseModel

from engine.names import Status
from games.common.shapes import Output
from games.models import Game
from games.records.shapes import Record


class Occasion(Output):
    """The fields that a line has and a record has not."""

    finished_at: datetime
    stars: int | None
    ladder: str | None
    season: int | None
    challenge: UUID | None
    tournament: UUID | None
    round: int | None


def write_line(record: Record, game: Game) -> str:
    assert game.listed_at is not None
    scenario = game.scenario or {}
    occasion = Occasion(
        finished_at=game.listed_at,
        stars=scenario.get("earned") if game.status == Status.FINISHED else None,
        ladder=game.ladder,
        season=game.season,
        challenge=game.challenge_id,
        tournament=game.tournament_id,
        round=game.round,
    )
    fields = _spell_out(occasion) | _spell_out(record) | {"scenario": scenario.get("slug")}
    return json.dumps(fields, default=_spell_out, separators=(",", ":")) + "\n"


def strip_occasion(data: object) -> object:
    """The record in a line. Anything else stays as it is."""
    if not isinstance(data, dict):
        return data
    return {name: value for name, value in data.items() if name not in Occasion.model_fields}


def _spell_out(value: BaseModel | datetime | UUID) -> Any:
    """Pydantic would leave out some fields that are null, and a time's fraction if it is zero."""
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, datetime):
        return value.isoformat(timespec="microseconds").replace("+00:00", "Z")
    fields = type(value).model_fields
    return {field.alias or name: getattr(value, name) for name, field in fields.items()}
