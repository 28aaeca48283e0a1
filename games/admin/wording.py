"""Times and refusals, written for a person. The API words them for a programmer."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from django.forms import BaseForm
from django.forms.utils import pretty_name
from django.utils.formats import date_format

from games.common.errors import Fault, Problem
from games.common.fields import DAY

_UNITS = {"day": DAY, "hour": 3600, "minute": 60, "second": 1}
# The phrases of pydantic and of the API, and what an operator is told instead.
_PHRASES = {
    r"^Input should be greater than or equal to": "This must be at least",
    r"^Input should be less than or equal to": "This must be at most",
    r"^Input should be a valid (dictionary|object).*": "This must be a JSON object.",
    r"^Input should be a valid integer.*": "This must be a whole number.",
    r"^Input should be a valid string.*": "This must be text.",
    r"^Input should be a valid": "This must be a",
    r"^Input should be": "This must be",
    r"^String should have at least 1 character": "This can't be empty",
    r"^String should match pattern '\^\[A-Za-z0-9\]\[A-Za-z0-9_-\].*": (
        "Use up to 64 letters, digits, hyphens and underscores, and begin with a letter or a digit."
    ),
    r"^String should match pattern.*": "This has characters that are not allowed here.",
    r"^String should have": "This must have",
    r"^\w+ should have (at \w+ \d+) items? after validation, not (\d+|more)": r"Give \1, not \2",
    r" with (`\w+`) in PATCH /app": r" with \1 on the app's page",
    r"POST /ladders/\{slug\}/end": "“End the season”",
    r", or what `/rules` adds": ", or one of an expansion",
}


def tell_time(time: datetime) -> str:
    return date_format(time.astimezone(UTC), "DATETIME_FORMAT")


def tell_end(until: datetime | None) -> str:
    """How long a mute or a ban lasts."""
    return f"until {tell_time(until)}" if until else "until it is lifted"


def tell_seconds(seconds: int) -> str:
    """Such as "1 day 12 hours"."""
    parts = []
    for unit, size in _UNITS.items():
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count} {unit}{'s' * (count != 1)}")
    return " ".join(parts) or "0 seconds"


def word_faults(problem: Problem, form: BaseForm) -> Iterator[tuple[str | None, str]]:
    """Each fault in the form's own words, with the field that it is about, if the form has it."""
    labels = {field.name: str(field.label).removesuffix(" (UTC)") for field in form}
    for pointer, detail in problem.faults or [Fault("", problem.detail)]:
        path = pointer.split("/")[1:]
        field = next((name for name in path if name in labels), None)
        rest = path[path.index(field) + 1 :] if field else path
        yield field, _locate(rest) + reword(detail, labels)


def word_problem(problem: Problem) -> str:
    """For a message, where there is no form to point at."""
    faults = problem.faults or [Fault("", problem.detail)]
    return " ".join(reword(fault.detail, {}) for fault in faults)


def reword(detail: str, labels: Mapping[str, str]) -> str:
    for phrase, plain in _PHRASES.items():
        detail = re.sub(phrase, plain, detail)
    return re.sub(r"`([^`]+)`", lambda name: f"“{_label(name[1], labels)}”", detail)


def _label(name: str, labels: Mapping[str, str]) -> str:
    return labels.get(name) or (pretty_name(name) if "_" in name else name)


def _locate(path: list[str]) -> str:
    """Where in a list or a document the fault is. People count from 1."""
    steps = (f"entry {int(s) + 1}" if s.isdecimal() else s.replace("_", " ") for s in path)
    return f"In {', '.join(steps)}: " if path else ""
