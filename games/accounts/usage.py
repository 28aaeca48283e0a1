"""What each app has used, by day. A kill loses the last few seconds of a process's counts."""

from datetime import date, timedelta
from typing import Annotated, Literal

from django.utils import timezone
from pydantic import Field

from games import models
from games.accounts.callers import Caller
from games.common.shapes import Input, Output
from games.runtime import counters

DAYS_KEPT = 400


class UsageQuery(Input):
    days: Annotated[int, Field(ge=1, le=DAYS_KEPT)] = 30
    """How many days to give, today included."""


class DayUsage(Output):
    """One day in UTC."""

    day: date
    """The day."""
    requests: int
    """Requests and GraphQL operations with a working credential, the refused ones included."""
    games: int
    """Games created, by matchmaking and rematches too."""


class Usage(Output):
    """An app's use of the service."""

    days: list[DayUsage]
    """Today first."""


def count(app_pk: int, what: Literal["requests", "games"]) -> None:
    counters.add(models.Usage, what, 1, app_id=app_pk, day=timezone.now().date())


def read_usage(caller: Caller, query: UsageQuery) -> Usage:
    counters.store()
    days = [timezone.now().date() - timedelta(days=back) for back in range(query.days)]
    stored = {row.day: row for row in caller.app.usage.filter(day__gte=days[-1])}
    rows = [stored.get(day) or models.Usage(day=day) for day in days]
    return Usage(days=[DayUsage.model_validate(row, from_attributes=True) for row in rows])
