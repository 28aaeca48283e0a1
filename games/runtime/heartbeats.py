"""Which roles are alive. While no web process is, nobody can move, so that time is an outage."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models.functions import Greatest
from django.utils import timezone

from games.models import Heartbeat, Outage
from games.runtime import clock_steps
from games.runtime.outages import recheck_clocks

WEB, WORKER, SCHEDULER = "web", "worker", "scheduler"
WEB_HEARTBEAT_SECONDS = 1
OUTAGE_AFTER = timedelta(seconds=5)
ALIVE_FOR = timedelta(seconds=20)
ROLES = (WEB, WORKER, SCHEDULER)

_last_beats: dict[str, datetime] = {}


class RoleStatus(NamedTuple):
    at: datetime | None
    is_alive: bool


def record_heartbeat(role: str) -> None:
    """Record a heartbeat outside any transaction.

    All processes of a role write the same row, so a process that freezes must not hold its lock.
    """
    now, row = timezone.now(), Heartbeat.objects.filter(role=role)
    _notice_clock_step(role, now)
    if row.filter(at__gte=now - OUTAGE_AFTER).update(at=Greatest("at", now)):
        return
    last = Heartbeat.objects.get_or_create(role=role, defaults={"at": now})[0].at
    is_outage = role == WEB and now - last > OUTAGE_AFTER
    # Record the outage first, since clocks can run out again once there is a heartbeat. It does no
    # harm if two processes both record it.
    if is_outage:
        Outage.objects.create(began_at=last, ended_at=now)
    row.update(at=Greatest("at", now))
    if is_outage:
        recheck_clocks(None)


def _notice_clock_step(role: str, now: datetime) -> None:
    """Look for a heartbeat in the future, but only at start-up or after our clock stepped back.

    Otherwise a machine whose clock is merely behind the others' would find a step every second.
    """
    last, _last_beats[role] = _last_beats.get(role), now
    if last is None or last > now + clock_steps.TOLERANCE:
        ahead = Heartbeat.objects.filter(role=role, at__gt=now + clock_steps.TOLERANCE)
        if heartbeat := ahead.first():
            clock_steps.recover(heartbeat.at, now)
            ahead.update(at=now)


def find_web_down_since(now: datetime) -> datetime | None:
    """The web role's last heartbeat, if it has been silent for long."""
    silent = Heartbeat.objects.filter(role=WEB, at__lt=now - OUTAGE_AFTER)
    return silent.values_list("at", flat=True).first()


def read_heartbeats() -> dict[str, RoleStatus]:
    times, lately = dict(Heartbeat.objects.values_list("role", "at")), timezone.now() - ALIVE_FOR
    return {
        role: RoleStatus(times.get(role), role in times and times[role] > lately) for role in ROLES
    }
