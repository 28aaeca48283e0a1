"""The base classes of shapes, and turning a failed validation into a `Problem`.

A shape is a request or an answer, declared once for REST, OpenAPI and GraphQL. A docstring under
one of its fields is that field's public description.
"""

from collections.abc import Iterable
from functools import cache
from types import UnionType
from typing import Annotated, Any, ClassVar, NamedTuple, NewType, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from engine.formats.fields import QUOTED_NUMBER
from games.common.errors import Fault, Problem

Id = NewType("Id", str)

MAX_FAULTS = 20
_MAX_KEY_LENGTH = 60
_MAX_FIELDS = 100
_MESSAGES = {
    "missing": "This field is required.",
    "extra_forbidden": "There is no such field.",
    "model_type": "This must be a JSON object.",
}


class Output(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        use_attribute_docstrings=True,
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
    )


class Input(BaseModel):
    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, serialize_by_alias=True, extra="forbid"
    )
    # Null usually counts as a field that was left out. For the fields named here, it switches the
    # setting off. Some clients write null for all that they leave out, and we recognise them by
    # their nulls for other fields. So use this only in a shape that has many other fields.
    removable: ClassVar[frozenset[str]] = frozenset()

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        """Read generously what can mean only one thing."""
        if isinstance(data, dict):
            # Each unknown field would otherwise become a fault of its own.
            if len(data) > _MAX_FIELDS:
                raise ValueError(f"This has {len(data)} fields, and most of them are unknown.")
            kinds = _describe_fields(cls)
            tidied = {name: _tidy_value(value, kinds.get(name)) for name, value in data.items()}
            given = {name: value for name, value in tidied.items() if value is not None}
            return given | dict.fromkeys(cls._find_removed(data)) if cls.removable else given
        return data

    @classmethod
    def _find_removed(cls, data: dict[str, Any]) -> set[str]:
        """A null for any other field shows a client that writes null for all that it leaves out."""
        nulls = {name for name in cls.model_fields if name in data and data[name] is None}
        return nulls if nulls <= cls.removable else set()

    @classmethod
    def read(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            errors = error.errors(include_url=False, include_input=False)[:MAX_FAULTS]
            raise Problem.from_faults([_to_fault(details) for details in errors]) from None


def is_none(value: object) -> bool:
    """For `exclude_if`, to leave a field out of an answer that it has nothing to say in."""
    return value is None


def point_at(path: Iterable[str | int]) -> str:
    """A JSON pointer (RFC 6901). Keys are users' text, so long ones are cut."""
    keys = (str(key)[:_MAX_KEY_LENGTH] for key in path)
    return "".join(f"/{key.replace('~', '~0').replace('/', '~1')}" for key in keys)


class _Kind(NamedTuple):
    is_integer: bool
    is_id: bool
    items: "_Kind | None"
    is_optional: bool = False


@cache
def _describe_fields(shape: type[Input]) -> dict[str, _Kind]:
    return {
        field.alias or name: _describe(field.annotation)._replace(
            is_optional=not field.is_required()
        )
        for name, field in shape.model_fields.items()
    }


def _describe(annotation: object) -> _Kind:
    types = _list_types(annotation)
    items = [_describe(get_args(kind)[0]) for kind in types if get_origin(kind) is list]
    # Only a list of numbers or ids is worth a walk, which a hostile one would make long.
    walked = next((kind for kind in items if any(kind)), None)
    return _Kind(int in types, Id in types, walked)


def _list_types(annotation: object) -> list[object]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _list_types(arguments[0])
    is_union = origin in (Union, UnionType)
    return [kind for a in arguments for kind in _list_types(a)] if is_union else [annotation]


def _tidy_value(value: object, kind: _Kind | None) -> object:
    """None is a field left out. Unity writes "" for one, and forms write numbers as text."""
    if kind is None:
        return value
    if kind.is_optional and value == "":
        return None
    if kind.items and isinstance(value, list):
        return [_tidy_value(item, kind.items) for item in value]
    if (kind.is_integer or kind.is_id) and isinstance(value, float) and value.is_integer():
        value = int(value)
    if kind.is_integer and isinstance(value, str) and QUOTED_NUMBER.fullmatch(value):
        return int(value)
    # Beyond this, a JSON number may have lost digits on its way, and would name someone else.
    is_exact = type(value) is int and 0 <= value < 2**53
    return str(value) if kind.is_id and is_exact else value


def _to_fault(error: ErrorDetails) -> Fault:
    message = _MESSAGES.get(error["type"]) or error["msg"].removeprefix("Value error, ")
    return Fault(point_at(error["loc"]), message if message.endswith(".") else f"{message}.")
