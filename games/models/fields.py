import json
from typing import Any

from django.db import models

from games.common.compact_json import write_json


class CompactJSONField(models.Field):
    """JSON that no query looks into. As text it takes under half the room of `jsonb`."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *unused: object) -> Any:
        return value and json.loads(value)

    def get_prep_value(self, value: object) -> str | None:
        return None if value is None else write_json(value)


class StoredBytes(models.Func):
    """The length of a text column in bytes, where `Length` counts characters."""

    function = "OCTET_LENGTH"
    output_field = models.IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="LENGTH(CAST(%(expressions)s AS BLOB))")
