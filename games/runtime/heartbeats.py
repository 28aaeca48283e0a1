"""Which roles are alive."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models.functions import Greatest
from django.utils import timezone

from games.models import Heartbeat

WEB, WORKER, SCHEDULER = "web", "worker", "scheduler"
ROLES = (WEB, WORKER, SCHEDULER)
WEB_HEARTBEAT_SECONDS = 1
ALIVE_FOR = timedelta(seconds=20)


class RoleStatus(NamedTuple):
    at: datetime | None
    is_alive: bool


def record_heartbeat(role: str) -> None:
    """Record a heartbeat outside any transaction.

    All processes of a role write the same row, so a process that freezes must not hold its lock.
    """
    now = timezone.now()
    if not Heartbeat.objects.filter(role=role).update(at=Greatest("at", now)):
        Heartbeat.objects.get_or_create(role=role, defaults={"at": now})


def read_heartbeats() -> dict[str, RoleStatus]:
    times, lately = dict(Heartbeat.objects.values_list("role", "at")), timezone.now() - ALIVE_FOR
    return {
        role: RoleStatus(times.get(role), role in times and times[role] > lately) for role in ROLES
    }
