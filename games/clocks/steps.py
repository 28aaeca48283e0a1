"""Going on after the system clock has stepped back, which leaves stored times in the future."""

from datetime import datetime, timedelta

from django.db.models import F
from django.db.models.functions import Least
from django.utils import timezone

from games.clocks.rechecks import recheck
from games.models import (
    Game,
    Heartbeat,
    Pause,
)
from games.runtime.jobs import JOBS

# Machines' clocks may differ by this much without anything being taken for a step.
TOLERANCE = timedelta(seconds=2)
# No work is leased for longer than this.
LONGEST_LEASE = timedelta(minutes=2)

_last_beats: dict[str, datetime] = {}


def notice_step(role: str) -> None:
    """Look for a heartbeat in the future, but only at start-up or after our clock stepped back.

    Otherwise a machine whose clock is merely behind the others' would find a step every second.
    """
    now = timezone.now()
    last, _last_beats[role] = _last_beats.get(role), now
    if last is None or last > now + TOLERANCE:
        ahead = Heartbeat.objects.filter(role=role, at__gt=now + TOLERANCE)
        if heartbeat := ahead.first():
            recover(heartbeat.at, now)
            ahead.update(at=now)


def recover(before: datetime, now: datetime) -> None:
    """Make all work due that was due or leased when the clock last read `before`."""
    Pause.objects.filter(ended_at=None).update(began_at=Least(F("began_at"), now))
    stranded = (now, before + LONGEST_LEASE)
    for job in JOBS:
        for model in job.models:
            model._meta.base_manager.filter(job.leased, due_at__range=stranded).update(due_at=now)
    recheck(Game.objects.filter(due_at__gt=now, updated_at__gt=now))
