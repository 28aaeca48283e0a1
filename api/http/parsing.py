"""Reading a request's JSON and query string. What either database would choke on stops here."""

import json
import math
from collections import Counter
from contextlib import suppress
from typing import Any, TypeVar, get_origin

from django.conf import settings
from django.http import QueryDict

from games.common.errors import Code, Fault, Problem
from games.common.fields import check_text
from games.common.shapes import Input, point_at

MAX_PEEKED_BYTES = 64 * 1024

Shape = TypeVar("Shape", bound=Input)


def read_json(body: bytes | str) -> Any:
    """An empty body reads as `{}`. A byte-order mark is ignored, and UTF-16 is understood."""
    try:
        data = json.loads(body if body.strip() else "{}", object_pairs_hook=_refuse_repeats)
    except RecursionError:
        raise _refuse_depth(()) from None
    except UnicodeDecodeError as error:
        raise _refuse((), f"This is not UTF-8 (byte {error.start}); save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise _refuse((), f"This is not valid JSON: {error.msg} ({where}).") from None
    except ValueError:
        raise _refuse((), "A number has too many digits.") from None
    check_json(data)
    return data


def peek_json(body: bytes) -> dict[str, Any]:
    """Read a body's fields on the event loop. A large or broken body gives no fields."""
    with suppress(ValueError, RecursionError):
        if len(body) <= MAX_PEEKED_BYTES and isinstance(data := json.loads(body), dict):
            return data
    return {}


def check_json(value: object, path: tuple[str | int, ...] = ()) -> None:
    if isinstance(value, str):
        _check_text(value, path)
    elif isinstance(value, float) and not math.isfinite(value):
        raise _refuse(path, "A number must be finite.")
    elif isinstance(value, dict | list):
        if len(path) >= settings.KINGDOM_MAX_JSON_DEPTH:
            raise _refuse_depth(path)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(key, str):
                _check_text(key, path)
            check_json(item, (*path, key))


def read_query(shape: type[Shape], query: QueryDict) -> Shape:
    """An empty value is one left out. A list is a repeated parameter, or separated by commas."""
    data: dict[str, object] = {}
    for name, raw_values in query.lists():
        values = [value for value in raw_values if value.strip()]
        if _takes_list(shape, name):
            data[name] = [item for value in values for item in value.split(",")]
        elif len(values) > 1:
            raise _refuse((name,), "This parameter takes one value.")
        elif values:
            data[name] = values[0]
    check_json(data)
    return shape.read(data)


def _takes_list(shape: type[Input], name: str) -> bool:
    field = shape.model_fields.get(name)
    options = getattr(field and field.annotation, "__args__", ())
    return any(get_origin(option) is list for option in options)


def _refuse_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Keeping only the last value, as most parsers do, would drop the first in silence."""
    data = dict(pairs)
    if len(data) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise _refuse((), f"The key {key[:60]!a} appears twice in one object.")
    return data


def _check_text(text: str, path: tuple[str | int, ...]) -> None:
    try:
        check_text(text)
    except ValueError as error:
        raise _refuse(path, str(error)) from None


def _refuse_depth(path: tuple[str | int, ...]) -> Problem:
    return _refuse(
        path, f"JSON may be nested {settings.KINGDOM_MAX_JSON_DEPTH} levels deep at most."
    )


def _refuse(path: tuple[str | int, ...], detail: str) -> Problem:
    if not path:
        return Problem(Code.INVALID_REQUEST, detail, pointer="")
    return Problem.from_faults([Fault(point_at(path), detail)])
