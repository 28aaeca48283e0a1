"""The two statements of a move that takes no lock: one reads the game, and one writes it.

They are plain SQL for PostgreSQL. The ORM can't express the write, and it would spend more CPU on
building the read than the database spends on running it.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, islice
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import JSONField, Model

from games.models import Delivery, Event, Game, IdempotencyKey, LogEntry, Player, Seat
from games.models.fields import CompactJSONField

Row = TypeVar("Row", bound=Model)

# All that actions can change in a game's row.
MOVED_COLUMNS = (
    "version", "status", "updated_at", "awaiting_id", "deadline", "clock_started_at",
    "extra_seconds", "banks", "work", "due_at", "failures",
)  # fmt: skip


class Unlocked(NamedTuple):
    game: Game
    seats: list[Seat]
    # PostgreSQL's `xmin`, which changes with every write to the game's row. The game's version
    # would not do, since a worker leases the row without raising it.
    revision: str
    has_webhooks: bool
    is_paused: bool


def _select(model: type[Model]) -> str:
    return ", ".join(f'{model._meta.db_table}."{f.column}"' for f in model._meta.concrete_fields)


def _insert(model: type[Model], game_id: str = "game_id") -> str:
    """Inserts the rows in the JSON parameter that is named after the model."""
    fields = [f for f in model._meta.concrete_fields if f.column not in ("id", "game_id")]
    table, columns = model._meta.db_table, ", ".join(f'"{field.column}"' for field in fields)
    return f"""
        INSERT INTO {table} (game_id, {columns}) SELECT {game_id}, {columns}
        FROM json_populate_recordset(NULL::{table}, %({model.__name__})s)"""


_READ = f"""
    SELECT games_game.xmin, EXISTS (SELECT FROM games_webhook WHERE app_id = games_game.app_id),
        EXISTS (SELECT FROM games_outage WHERE app_id = games_game.app_id AND ended_at IS NULL),
        {_select(Game)}, {_select(Seat)}, {_select(Player)}
    FROM games_game
    JOIN games_seat ON games_seat.game_id = games_game.id
    LEFT JOIN games_player ON games_player.id = games_seat.player_id
    WHERE games_game.public_id = %s
    ORDER BY games_seat.number"""

# The update waits for `claimed`, which keeps the order of locks: the key, and then the game. If
# the update finds no row, the log's entries get no game, and that fails the whole statement.
_WRITE = f"""
    WITH claimed AS ({_insert(IdempotencyKey)} RETURNING digest),
    moved AS (
        UPDATE games_game SET {", ".join(f"{name} = %({name})s" for name in MOVED_COLUMNS)}
        WHERE id = %(id)s AND xmin = %(revision)s::xid AND (SELECT count(*) FROM claimed) >= 0
        RETURNING id
    ),
    events AS ({_insert(Event)}),
    deliveries AS ({_insert(Delivery)})
    {_insert(LogEntry, game_id="(SELECT id FROM moved)")}"""


def read_game(public_id: UUID) -> Unlocked | None:
    with connection.cursor() as cursor:
        cursor.execute(_READ, [public_id])
        rows = cursor.fetchall()
    if not rows:
        return None
    revision, has_webhooks, is_paused, *values = rows[0]
    game, seats = _take(Game, iter(values)), []
    for row in rows:
        rest = iter(row[3 + len(Game._meta.concrete_fields) :])
        seats.append(seat := _take(Seat, rest))
        seat.player = _take(Player, rest) if seat.player_id else None
    return Unlocked(game, seats, revision, has_webhooks, is_paused)


def write_move(read: Unlocked, rows: Sequence[Model]) -> None:
    """Raises `IntegrityError`, and stores nothing, if the game has changed or the key is taken."""
    params = {name: getattr(read.game, name) for name in (*MOVED_COLUMNS, "id")}
    params["banks"] = read.game.banks and json.dumps(read.game.banks)
    for model in (IdempotencyKey, Event, Delivery, LogEntry):
        names = [field.attname for field in model._meta.concrete_fields]
        values = [{n: getattr(row, n) for n in names} for row in rows if isinstance(row, model)]
        params[model.__name__] = json.dumps(values, default=str, separators=(",", ":"))
    with connection.cursor() as cursor:
        cursor.execute(_WRITE, params | {"revision": read.revision})


def _take(model: type[Row], values: Iterator[Any]) -> Row:
    names, json_places = _describe(model)
    own = list(islice(values, len(names)))
    for place in json_places:
        own[place] = own[place] and json.loads(own[place])
    return model.from_db(DEFAULT_DB_ALIAS, names, own)


@cache
def _describe(model: type[Model]) -> tuple[list[str], list[int]]:
    """The names of a model's columns, and the places of those that come as JSON text."""
    fields = model._meta.concrete_fields
    is_json = [isinstance(field, JSONField | CompactJSONField) for field in fields]
    return [field.attname for field in fields], list(compress(range(len(fields)), is_json))
