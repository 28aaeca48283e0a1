"""Reading JSON that nobody has checked, with errors that point at the fault."""

import re
import reprlib
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, TypeVar

from engine.chance import SEED_BYTES
from engine.errors import Refusal, Rule
from engine.hexes import BY_NAME, Hex

Name = TypeVar("Name", bound=StrEnum)

SEED = re.compile(f"[0-9a-fA-F]{{{2 * SEED_BYTES}}}")
NO_SEED = f"A seed is {2 * SEED_BYTES} hex digits."
# Forms write numbers as text.
QUOTED_NUMBER = re.compile(r" *-?[0-9]{1,18} *")


def find_hex(text: str) -> Hex | None:
    """In any letter case, with spaces around it. `upper` alone would make an S of a long s."""
    name = text.strip()
    return BY_NAME.get(name.upper()) if name.isascii() else None


class Field:
    """A value, and the JSON pointer to it. One that is left out or null is false."""

    def __init__(self, value: Any, pointer: str = "") -> None:
        self.value, self.pointer = value, pointer

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Field":
        value = self.read_object().get(key)
        return Field(None if value == "" else value, f"{self.pointer}/{key}")

    def without(self, key: str) -> "Field":
        return Field(self.read_object() | {key: None}, self.pointer)

    def allow(self, *keys: str) -> None:
        """A field that is misspelt must not seem to have had an effect."""
        for key, value in self.read_object().items():
            if key not in keys and value is not None:
                raise self[key].refuse("There is no such field.")

    def read_object(self) -> dict[str, Any]:
        if not isinstance(self.value, dict):
            raise self.refuse("This must be a JSON object.")
        return self.value

    def read_list(self, least: int = 0, most: int = 5000) -> list["Field"]:
        items = self.value if self else []
        if not isinstance(items, list | tuple) or not least <= len(items) <= most:
            count = least if least == most else f"{least} to {most}"
            raise self.refuse(f"This must be a list of {count} items.")
        return [Field(item, f"{self.pointer}/{index}") for index, item in enumerate(items)]

    def read_number(self, least: int, most: int) -> int:
        number = self.value
        if isinstance(number, str) and QUOTED_NUMBER.fullmatch(number):
            number = int(number)
        if not (type(number) in (int, float) and least <= number <= most and number % 1 == 0):
            raise self.refuse(f"This must be a whole number from {least} to {most}.")
        return int(number)

    def read_flag(self) -> bool:
        if self and not isinstance(self.value, bool):
            raise self.refuse("This must be true or false.")
        return bool(self.value)

    def read_text(self) -> str:
        if not isinstance(self.value, str):
            raise self.refuse("This must be text.")
        return self.value

    def read_name(self, kind: str, names: Iterable[Name]) -> Name:
        known = {name.value: name for name in names}
        if name := known.get(str(self.value).strip().lower()):
            return name
        offer = ", ".join(known)
        raise self.refuse(f"{reprlib.repr(self.value)} is no {kind}; choose from {offer}.")

    def read_hex(self) -> Hex:
        if hex_ := find_hex(str(self.value)):
            return hex_
        raise self.refuse(f"{reprlib.repr(self.value)} is no hex; name one from A1 to T20.")

    def read_seed(self) -> bytes:
        if isinstance(self.value, str) and SEED.fullmatch(self.value.strip()):
            return bytes.fromhex(self.value.strip())
        raise self.refuse(NO_SEED)

    def check_distinct(self, kind: str, names: Sequence[object]) -> None:
        for index, name in enumerate(names):
            if name in names[:index]:
                raise self.refuse(f"The {kind} {name} is named twice; each may appear once.")

    def refuse(self, detail: str, **params: object) -> Refusal:
        refusal = Refusal(Rule.MALFORMED, f"{self.pointer or 'The text'}: {detail}", **params)
        refusal.pointer = self.pointer
        return refusal
