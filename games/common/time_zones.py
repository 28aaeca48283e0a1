"""Time zones by name: an IANA name, or a fixed offset such as UTC+09:00."""

from contextlib import suppress
from datetime import datetime, tzinfo
from functools import cache
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, ValidatorFunctionWrapHandler, WrapValidator

from games.common.fields import Time


def load_zone(name: str) -> tzinfo:
    return _read_offset(name) or ZoneInfo(name)


def name_offset(time: datetime) -> str:
    return str(load_zone(f"{time:%z}"))


def read_iana_name(text: str) -> str:
    if (name := _list_iana_names().get(text.strip().lower())) is None:
        raise ValueError("A time zone is an IANA name, such as Europe/Berlin or UTC.")
    return name


@cache
def _list_iana_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


def _read_offset(text: str) -> tzinfo | None:
    with suppress(ValueError):
        return datetime.strptime(text.strip().upper().removeprefix("UTC"), "%z").tzinfo
    return None


def _read_name(text: str) -> str:
    return str(_read_offset(text) or read_iana_name(text))


def _keep_offset(value: str | datetime, read_time: ValidatorFunctionWrapHandler) -> datetime:
    read_time(value)
    return value if isinstance(value, datetime) else datetime.fromisoformat(value)


ZoneName = Annotated[str, AfterValidator(_read_name)]
# A `Time` that stays in the offset that it was given in.
LocalTime = Annotated[Time, WrapValidator(_keep_offset)]
