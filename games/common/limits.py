"""Refusing one more of what a player or an app creates. Hold its owner's lock while you count."""

import math
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from games.common.errors import Code, Problem


def check_quota(rows: QuerySet[Any], quota: str, limit: int) -> None:
    if rows.order_by()[:limit].count() >= limit:
        detail = f"The limit of {limit} {quota} has been reached."
        raise Problem(Code.QUOTA_REACHED, detail, quota=quota, limit=limit)


def check_rate(rows: QuerySet[Any], name: str, limit: int, period: timedelta) -> None:
    """Refuse one more row in this period. Only requests that added a row count."""
    newest = rows.order_by("-created_at").values_list("created_at", flat=True)
    seconds = round(period.total_seconds())
    for created_at in newest[limit - 1 : limit]:
        cause = f"The {name} limit of {limit} in {seconds} seconds is used up"
        require_time(created_at + period, name, cause, requests=limit, seconds=seconds)


def require_time(time: datetime, name: str, cause: str, **params: Any) -> None:
    """Refuse until this time has come."""
    wait = math.ceil((time - timezone.now()).total_seconds())
    if wait > 0:
        detail = f"{cause}; wait {wait} s."
        raise Problem(Code.RATE_LIMITED, detail, limit=name, retry_after=wait, **params)
