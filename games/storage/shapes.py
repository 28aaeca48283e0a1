"""The shapes of a player's data."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import WithJsonSchema

from games.common.fields import ClientKey, Json
from games.common.shapes import Id, Input, Output

AnyJson = Annotated[Json, WithJsonSchema({})]


class DataPath(Input):
    key: ClientKey


class DataInput(Input):
    """A value to keep."""

    value: AnyJson
    """Any JSON value of up to 64 KiB."""

    @classmethod
    def read(cls, data: object) -> Self:
        """Elsewhere a null is a field left out. Here it is a value like any other."""
        if data == {"value": None}:
            return super().read({"value": 0}).model_copy(update={"value": None})
        return super().read(data)


class DataSummary(Output):
    """One of a player's values, without its content."""

    key: Id
    """The name that it was stored under."""
    read_only: bool
    """Whether the app's backend stored it, so that the player can't change it."""
    etag: str
    """Send this as `If-Match` to change it only if no other device has since."""
    updated_at: datetime
    """When it was stored."""


class Data(DataSummary):
    """One of a player's values."""

    value: AnyJson | None
    """As it was stored."""
