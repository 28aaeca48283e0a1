"""Sending each device its notifications, one at a time, and recording what came of them."""

import logging
import random
import time
from concurrent.futures import Future, wait
from datetime import timedelta
from functools import partial
from http import HTTPStatus

from django.conf import settings
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from games.common.batches import BATCH
from games.events.bulk_changes import get_lease
from games.events.retries import JITTER, find_pause
from games.models import Device, FirebaseAccount, Notification
from games.push import fcm, web_push
from games.push.composing import Composer
from games.push.senders import Senders
from games.runtime import counters, due_work, outbound
from games.runtime.concurrency import ConcurrencyLimit
from games.runtime.due_work import select_due
from games.runtime.jobs import due_job
from games.runtime.outbound import Outcome

logger = logging.getLogger(__name__)

InFlight = dict[Future[Outcome], Notification]

ROUND_SECONDS = 0.1
# The wait after each failure in a row. The last repeats, so a repair is noticed within minutes.
RETRY_SECONDS = (5, 15, 60, 300)
# Trying the same notification again would not help. The device itself may be fine.
_FINAL = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)

# These threads are not the webhooks', so a slow push service delays nothing else.
_THREADS = ConcurrencyLimit(settings.KINGDOM_PUSH_THREADS)
# One of them at a time starts requests. The others wait for the answers that they are still owed.
_STARTER = ConcurrencyLimit(1)
_SENDERS = Senders()


def select_waiting() -> QuerySet[Device]:
    return Device.objects.filter(pk__in=Notification.objects.values("device"))


@due_job(Device, queue="webhooks", calls=lambda: [() for _ in select_due(select_waiting())[:1]])
def send_notifications() -> None:
    # A thread's slowest answer has come by the time that each of the others has had a shift.
    shift = settings.KINGDOM_WEBHOOK_SECONDS / (settings.KINGDOM_PUSH_THREADS - 1)
    stop_at, in_flight = time.monotonic() + shift, InFlight()
    with _THREADS.try_acquire() as has_thread:
        if not has_thread:
            return
        with _STARTER.try_acquire() as may_start:
            while may_start and time.monotonic() < stop_at:
                if devices := _lease_devices():
                    in_flight |= _start(devices)
                elif not in_flight:
                    return
                _collect(in_flight)
        while in_flight:
            _collect(in_flight)


def _lease_devices() -> list[Device]:
    chosen = _SENDERS.choose(due_work.select_due(select_waiting()))
    devices = Device.objects.filter(pk__in=chosen).select_related("app")
    return due_work.lease(devices, get_lease(), len(chosen))


def _start(devices: list[Device]) -> InFlight:
    """Send each device its oldest notification, or drop that if it no longer holds."""
    idle = {device.pk: device for device in devices}
    own = Notification.objects.filter(device=OuterRef("pk")).order_by("position")
    oldest = Device.objects.filter(pk__in=idle).values(first=Subquery(own.values("pk")[:1]))
    rows = list(Notification.objects.filter(pk__in=oldest))
    for row in rows:
        row.device = idle[row.device_id]
    accounts = FirebaseAccount.objects.in_bulk({d.app_id for d in devices if d.fcm_token})
    composer, started, dropped = Composer(rows), {}, []
    for row in rows:
        device, push = row.device, composer.compose(row)
        account = accounts.get(device.app_id)
        if push is None or (device.fcm_token and account is None):
            dropped.append(row)
            continue
        send = partial(fcm.send, account) if device.fcm_token and account else web_push.send
        answer = outbound.start_posting(partial(send, device, push))
        _SENDERS.hold(idle.pop(device.pk), until=answer)
        started[answer] = row
    _delete(dropped)
    Device.objects.filter(pk__in=idle).update(due_at=timezone.now())
    return started


def _collect(in_flight: InFlight) -> None:
    done, _ = wait(in_flight, ROUND_SECONDS)
    _record([(in_flight.pop(answer), answer.result()) for answer in done])


def _record(answers: list[tuple[Notification, Outcome]]) -> None:
    finished = []
    for row, outcome in answers:
        # A device that has been registered again since has another address.
        device = Device.objects.filter(pk=row.device.pk, digest=row.device.digest)
        if outcome.error:
            counters.count("push_failures", "fcm" if row.device.fcm_token else "web_push")
            app, service = row.device.app, row.device.host or "FCM"
            logger.warning("A notification of app %s to %s failed: %s", app, service, outcome.error)
        if (fcm if row.device.fcm_token else web_push).is_gone(outcome):
            device.delete()
        elif outcome.error and outcome.status not in _FINAL:
            failures = min(row.device.failures + 1, len(RETRY_SECONDS))
            pause = max(timedelta(seconds=RETRY_SECONDS[failures - 1]), find_pause(outcome))
            due_at = timezone.now() + pause * random.uniform(1, 1 + JITTER)
            device.update(failures=failures, due_at=due_at)
        else:
            finished.append(row)
    _delete(finished)
    free = Device.objects.filter(pk__in=[row.device_id for row in finished])
    free.update(failures=0, due_at=timezone.now())


def _delete(rows: list[Notification]) -> None:
    """Delete these notifications, except any that a newer one has replaced meanwhile."""
    for start in range(0, len(rows), BATCH):
        same = [Q(pk=row.pk, position=row.position) for row in rows[start : start + BATCH]]
        Notification.objects.filter(Q(*same, _connector="OR")).delete()
