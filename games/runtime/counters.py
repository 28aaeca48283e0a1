"""Totals over all processes. Each counts in memory, and adds that to shared rows now and then."""

import threading
import time
from collections import Counter
from typing import Any

from django.db.models import F, Model

from games.models import Count

_lock = threading.Lock()
_stored_at = 0.0
_unstored: Counter[tuple[type[Model], str, tuple[tuple[str, Any], ...]]] = Counter()


def add(model: type[Model], field: str, amount: int, **key: object) -> None:
    """Add to a field of the row with this key, which is created if there is none."""
    with _lock:
        _unstored[model, field, tuple(key.items())] += amount


def count(name: str, *labels: object, amount: int = 1) -> None:
    """For `/metrics`. Labels must come from small, fixed sets, since each combination is a row."""
    add(Count, "value", amount, series="|".join(map(str, (name, *labels))))


def store(unless_within: float = 0) -> bool:
    """Add this process's counts to their rows, and say whether it was time to.

    Every process updates these rows. Without a transaction, one that freezes holds no lock on them.
    """
    global _stored_at
    with _lock:
        if time.monotonic() - _stored_at < unless_within:
            return False
        _stored_at = time.monotonic()
        taken = _unstored.copy()
        _unstored.clear()
    try:
        for (model, field, key), amount in list(taken.items()):
            rows = model._meta.base_manager
            while not rows.filter(*key).update(**{field: F(field) + amount}):
                rows.get_or_create(**dict(key))
            del taken[model, field, key]
    finally:
        with _lock:
            _unstored.update(taken)
    return True


def read(name: str) -> dict[tuple[str, ...], int]:
    rows = Count.objects.filter(series__startswith=f"{name}|").values_list("series", "value")
    return {tuple(series.split("|")[1:]): value for series, value in sorted(rows)}
