"""Measuring how much of this process each caller has used lately."""

import time
from collections.abc import Hashable

# However much a caller has used, they are forgiven this long after they stop.
LONGEST_DEBT_SECONDS = 60


class Meter:
    """A leaky bucket of CPU seconds for each caller. Only the event loop touches it."""

    def __init__(self, *, share: float, burst_seconds: float) -> None:
        self._share, self._burst_seconds = share, burst_seconds
        self._empty_at: dict[Hashable, float] = {}
        self._tidy_at = 0.0

    def add(self, caller: Hashable, seconds: float) -> None:
        now = time.monotonic()
        if now > self._tidy_at:
            self._empty_at = {name: at for name, at in self._empty_at.items() if at > now}
            self._tidy_at = now + LONGEST_DEBT_SECONDS
        empty_at = max(now, self._empty_at.get(caller, now)) + seconds / self._share
        self._empty_at[caller] = min(empty_at, now + LONGEST_DEBT_SECONDS)

    def find_wait(self, caller: Hashable) -> float:
        """The seconds until the caller is within their share again; 0 if they are now."""
        if caller not in self._empty_at:
            return 0
        return max(0, self._empty_at[caller] - self._burst_seconds / self._share - time.monotonic())
