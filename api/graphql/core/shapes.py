"""Offering the shapes of `games` as GraphQL types, with their docstrings as descriptions."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import MISSING
from datetime import date, datetime
from enum import Enum
from typing import Any, TypeVar, get_args

import strawberry
import strawberry.pydantic
from pydantic import BaseModel, TypeAdapter
from strawberry.schema.types.scalar import DEFAULT_SCALAR_REGISTRY
from strawberry.types import get_object_definition

from api.http.parsing import check_json
from games.common.fields import Hex, Json
from games.common.shapes import Id, Input

_TIME = TypeAdapter(datetime)
_exposed: set[type] = set()
_extensions: dict[str, tuple[type, tuple[type, ...]]] = {}

T = TypeVar("T", bound=type)


def expose(*shapes: Any) -> None:
    """Make GraphQL types of these shapes and enums, and of all that their fields hold."""
    for shape in shapes:
        if shape in _exposed:
            continue
        _exposed.add(shape)
        description = inspect.getdoc(shape)
        if issubclass(shape, Enum):
            strawberry.enum(shape, description=description)
            continue
        for field in shape.model_fields.values():
            expose(*_find_shapes(field.annotation))
        decorate = (
            strawberry.pydantic.input if issubclass(shape, Input) else strawberry.pydantic.type
        )
        with _showing_nulls(shape):
            decorate(shape, description=description)
        for exposed in get_object_definition(shape, strict=True).fields:
            exposed.graphql_name = shape.model_fields[exposed.python_name].serialization_alias
            if issubclass(shape, Input) and shape.removable:
                # With a default of null, a field that is left out would be switched off.
                exposed.default = exposed.default_value = MISSING


def extend(*shapes: type) -> Callable[[T], T]:
    """Have `finish_types` add a class's fields and interfaces to the types of these shapes.

    Its resolvers get the shape as `root`.
    """

    def decorate(extension: T) -> T:
        expose(*shapes)
        _extensions[f"{extension.__module__}.{extension.__name__}"] = extension, shapes
        return extension

    return decorate


def finish_types() -> None:
    """Extend types only once all are exposed, so that the order of imports makes no difference."""
    for _, (extension, shapes) in sorted(_extensions.items()):
        added = get_object_definition(strawberry.type(extension), strict=True)
        for shape in shapes:
            definition = get_object_definition(shape, strict=True)
            own = {field.python_name for field in definition.fields}
            definition.fields += [copy(f) for f in added.fields if f.python_name not in own]
            definition.interfaces += added.interfaces


@contextmanager
def _showing_nulls(shape: type[BaseModel]) -> Iterator[None]:
    """GraphQL gives null where REST leaves a field out, and Strawberry refuses `exclude_if`."""
    rules = [(field, field.exclude_if) for field in shape.model_fields.values()]
    for field, _ in rules:
        field.exclude_if = None
    yield
    for field, rule in rules:
        field.exclude_if = rule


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
