"""All chance in a game, derived from its secret seed.

docs/rules.md specifies this construction so that anyone can check a deal. Stored games replay
through it, so it must never change within a rules version.
"""

import hashlib
import hmac
from collections.abc import Iterable
from typing import TypeVar

SEED_BYTES = 32

T = TypeVar("T")


def commit_to(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def roll(seed: bytes, label: str) -> int:
    """A 256-bit number that tells nothing of the seed, or of the number for another label."""
    return int.from_bytes(hmac.digest(seed, label.encode("ascii"), "sha256"), "big")


def shuffle(seed: bytes, label: str, items: Iterable[T]) -> tuple[T, ...]:
    """Pick the items one by one. 25 cards need 84 of the 256 bits, so the bias is below 2^-170."""
    number = roll(seed, label)
    remaining = list(items)
    picked = []
    while remaining:
        number, index = divmod(number, len(remaining))
        picked.append(remaining.pop(index))
    return tuple(picked)
