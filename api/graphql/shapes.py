"""Offering the shapes of `games.shapes` as GraphQL types, with their docstrings as descriptions."""

import inspect
from collections.abc import Iterator
from datetime import date, datetime
from enum import Enum
from typing import Any, get_args

import strawberry
import strawberry.pydantic
from pydantic import BaseModel, TypeAdapter
from strawberry.schema.types.scalar import DEFAULT_SCALAR_REGISTRY
from strawberry.types import get_object_definition

from api.parsing import check_json
from games.shapes.base import Input
from games.shapes.fields import Hex, Id, Json

_TIME = TypeAdapter(datetime)


def expose(*shapes: Any) -> None:
    """Make GraphQL types of these shapes and enums, and of all that their fields hold."""
    for shape in shapes:
        if "__strawberry_definition__" in vars(shape):
            continue
        description = inspect.getdoc(shape)
        if issubclass(shape, Enum):
            strawberry.enum(shape, description=description)
            continue
        for field in shape.model_fields.values():
            expose(*_find_shapes(field.annotation))
        decorate = (
            strawberry.pydantic.input if issubclass(shape, Input) else strawberry.pydantic.type
        )
        decorate(shape, description=description)
        for exposed in get_object_definition(shape, strict=True).fields:
            exposed.graphql_name = shape.model_fields[exposed.python_name].serialization_alias


def _find_shapes(annotation: object) -> Iterator[type]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel | Enum):
        yield annotation
    for argument in get_args(annotation):
        yield from _find_shapes(argument)


def _check_json(value: object) -> object:
    check_json(value)
    return value


SCALARS: dict[object, Any] = {
    Id: DEFAULT_SCALAR_REGISTRY[strawberry.ID],
    Hex: strawberry.scalar(
        name="Hex", description='A hex, named by column and row: "A1" to "T20".', serialize=str
    ),
    Json: strawberry.scalar(name="JSON", description="Any JSON value.", parse_value=_check_json),
    date: strawberry.scalar(name="Date", description="A day, such as 1990-12-31.", serialize=str),
    datetime: strawberry.scalar(
        name="DateTime",
        description="A time in RFC 3339, in UTC.",
        serialize=lambda time: _TIME.dump_python(time, mode="json"),
        parse_value=_TIME.validate_python,
    ),
}
