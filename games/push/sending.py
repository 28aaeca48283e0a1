"""Sending notifications: a window of devices at a time, and one notification to each."""

import logging
import time
from concurrent.futures import Future, wait
from datetime import timedelta
from functools import partial
from http import HTTPStatus

from celery import shared_task
from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.events.bulk_changes import get_lease
from games.events.retries import find_pause
from games.models import Device, FirebaseAccount, Notification
from games.push import fcm, web_push
from games.push.composing import Composer
from games.runtime import counters, due_work, outbound
from games.runtime.concurrency import ConcurrencyLimit
from games.runtime.outbound import Outcome
from games.runtime.tasks import Task

logger = logging.getLogger(__name__)

WINDOW = 100
# How long one task goes on filling its window. It then waits for the answers that it is owed.
RUN_SECONDS = 5
ROUND_SECONDS = 0.1
# The wait after each failure in a row. The last repeats, so a repair is noticed within minutes.
RETRY_SECONDS = (5, 15, 60, 300)
# Trying the same notification again would not help. The device itself may be fine.
_FINAL = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)

# These threads are not the webhooks', so a slow push service delays nothing else.
_LIMIT = ConcurrencyLimit(settings.KINGDOM_PUSH_THREADS)


def select_waiting() -> QuerySet[Device]:
    return Device.objects.filter(pk__in=Notification.objects.values("device"))


@shared_task(base=Task)
def send_notifications() -> None:
    with _LIMIT.try_acquire() as has_room:
        stop_at, in_flight = time.monotonic() + RUN_SECONDS, dict[Future[Outcome], Notification]()
        while has_room:
            room = WINDOW - len(in_flight) if time.monotonic() < stop_at else 0
            devices = due_work.lease(select_waiting().select_related("app"), get_lease(), room)
            in_flight |= _start(devices) if devices else {}
            if not (devices or in_flight):
                return
            done, _ = wait(in_flight, ROUND_SECONDS)
            _record([(in_flight.pop(future), future.result()) for future in done])


def _start(devices: list[Device]) -> dict[Future[Outcome], Notification]:
    """Send each device its oldest notification that still holds, and drop those that don't."""
    by_pk = {device.pk: device for device in devices}
    rows = list(Notification.objects.filter(device__in=devices).order_by("position"))
    for row in rows:
        row.device = by_pk[row.device_id]
    accounts = FirebaseAccount.objects.in_bulk({d.app_id for d in devices if d.fcm_token})
    composer, started, dropped = Composer(rows), {}, []
    for row in rows:
        device, push = row.device, composer.compose(row)
        account = accounts.get(device.app_id)
        if push is None or (device.fcm_token and account is None):
            dropped.append(row)
        elif by_pk.pop(device.pk, None):
            send = partial(fcm.send, account) if device.fcm_token and account else web_push.send
            started[outbound.start_posting(partial(send, device, push))] = row
    _delete(dropped)
    Device.objects.filter(pk__in=by_pk).update(due_at=timezone.now())
    return started


def _record(answers: list[tuple[Notification, Outcome]]) -> None:
    finished = []
    for row, outcome in answers:
        # A device that has been registered again since has another address.
        device = Device.objects.filter(pk=row.device.pk, digest=row.device.digest)
        if outcome.error:
            counters.count("push_failures", "fcm" if row.device.fcm_token else "web_push")
            logger.warning("A notification of app %s failed: %s", row.device.app, outcome.error)
        if (fcm if row.device.fcm_token else web_push).is_gone(outcome):
            device.delete()
        elif outcome.error and outcome.status not in _FINAL:
            failures = min(row.device.failures + 1, len(RETRY_SECONDS))
            pause = max(timedelta(seconds=RETRY_SECONDS[failures - 1]), find_pause(outcome))
            device.update(failures=failures, due_at=timezone.now() + pause)
        else:
            finished.append(row)
    _delete(finished)
    free = Device.objects.filter(pk__in=[row.device_id for row in finished])
    free.update(failures=0, due_at=timezone.now())


def _delete(rows: list[Notification]) -> None:
    """Delete these notifications, except any that a newer one has replaced meanwhile."""
    for start in range(0, len(rows), WINDOW):
        same = [Q(pk=row.pk, position=row.position) for row in rows[start : start + WINDOW]]
        Notification.objects.filter(Q(*same, _connector="OR")).delete()
