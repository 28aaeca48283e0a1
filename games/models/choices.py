from collections.abc import Iterable
from enum import StrEnum


def list_choices(names: Iterable[StrEnum]) -> list[tuple[str, str]]:
    return [(name.value, name.value.replace("_", " ")) for name in names]
