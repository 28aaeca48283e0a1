"""Moving models in and out of hand-written statements for PostgreSQL.

A few statements run for every request or every move. The ORM would spend more CPU on building them
than the database spends on running them. Their columns all come from the models.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import JSONField, Model
from pydantic_core import to_json

from games.models.fields import CompactJSONField

Row = TypeVar("Row", bound=Model)
Names = tuple[str, ...]


def is_postgresql() -> bool:
    return connection.vendor == "postgresql"


def list_columns(model: type[Model], alias: str) -> str:
    """For a SELECT whose values go to `take`."""
    return ", ".join(f'{alias}."{name}"' for name in _list_names(model))


def select(statement: str, wanted: Sequence[Mapping[str, object]]) -> list[Iterator[Any]]:
    """Run a statement whose one parameter is a JSON list, and give the values of each row."""
    with connection.cursor() as cursor:
        cursor.execute(statement, [to_json(wanted).decode()])
        return [iter(row) for row in cursor.fetchall()]


def take(model: type[Row], values: Iterator[Any]) -> Row | None:
    """Make a model from the next of a row's values. It is None if an outer join found nothing."""
    names = _list_names(model)
    own = list(islice(values, len(names)))
    if own[0] is None:
        return None
    for place in _list_json_places(model):
        own[place] = own[place] and json.loads(own[place])
    return model.from_db(DEFAULT_DB_ALIAS, names, own)


def write(new: Sequence[Model], changed: Sequence[Model], columns: set[str]) -> None:
    """Insert rows of any models, and update these columns of rows of one model.

    On PostgreSQL that takes one statement, and the new rows don't learn their ids.
    """
    rows_of: defaultdict[type[Model], list[Model]] = defaultdict(list)
    for row in new:
        rows_of[type(row)].append(row)
    if not is_postgresql():
        for row in changed:
            row.save(update_fields=columns)
        for model, rows in rows_of.items():
            model._meta.base_manager.bulk_create(rows)
        return
    steps = [(_write_insert(m), _dump(rows, _list_names(m))) for m, rows in rows_of.items()]
    if changed:
        names = tuple(sorted(columns))
        steps.append((_write_update(type(changed[0]), names), _dump(changed, ("id", *names))))
    if steps:
        statement = ", ".join(f"step_{n} AS ({sql})" for n, (sql, _) in enumerate(steps))
        with connection.cursor() as cursor:
            cursor.execute(f"WITH {statement} SELECT", [rows for _, rows in steps])


@cache
def _write_insert(model: type[Model]) -> str:
    table = model._meta.db_table
    columns = ", ".join(f'"{name}"' for name in _list_names(model) if name != "id")
    return f"""
        INSERT INTO {table} ({columns})
        SELECT {columns} FROM json_populate_recordset(NULL::{table}, %s)"""


@lru_cache
def _write_update(model: type[Model], names: Names) -> str:
    """The planner expects 100 rows of JSON, but only 10 in an array, for which it uses an index."""
    table = model._meta.db_table
    return f"""
        WITH new AS (SELECT * FROM json_populate_recordset(NULL::{table}, %s))
        UPDATE {table} AS old SET {", ".join(f'"{name}" = new."{name}"' for name in names)}
        FROM new WHERE old.id = new.id AND old.id = ANY (ARRAY (SELECT id FROM new))"""


def _dump(rows: Sequence[Model], names: Names) -> str:
    return to_json([{name: getattr(row, name) for name in names} for row in rows]).decode()


@cache
def _list_names(model: type[Model]) -> Names:
    return tuple(field.attname for field in model._meta.concrete_fields)


@cache
def _list_json_places(model: type[Model]) -> list[int]:
    """Both kinds of JSON column come back as text."""
    fields = enumerate(model._meta.concrete_fields)
    return [place for place, field in fields if isinstance(field, JSONField | CompactJSONField)]
