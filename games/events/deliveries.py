"""Sending webhooks: a window of deliveries in flight to each endpoint."""

import time
from collections.abc import Iterable
from concurrent.futures import Future, wait
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from games.events.bulk_changes import get_lease
from games.events.presenting import SHOWN_FIELDS
from games.events.retries import disable, find_pause, record_attempts
from games.events.signing import write_messages
from games.models import Delivery, Webhook
from games.runtime import due_work, outbound
from games.runtime.concurrency import ConcurrencyLimit
from games.runtime.jobs import due_job
from games.runtime.outbound import Outcome

# How long one task goes on filling an endpoint's window, before other endpoints get a turn.
RUN_SECONDS = 5
# Answers that come within this time are recorded together, and their places refilled together.
ROUND_SECONDS = 0.05
_SENT_FIELDS = (*SHOWN_FIELDS, "event_uuid", "attempts", "due_at")

# Endpoints that are known to fail get threads of their own, so they can't crowd out the others.
_FAILING_THREADS = max(1, settings.KINGDOM_WEBHOOK_THREADS // 4)
_FAILING = ConcurrencyLimit(_FAILING_THREADS)
_HEALTHY = ConcurrencyLimit(settings.KINGDOM_WEBHOOK_THREADS - _FAILING_THREADS)


def _list_due_endpoints() -> Iterable[tuple[int]]:
    """With a subquery for each endpoint, the database never reads a whole backlog."""
    due = due_work.select_due(Delivery.objects.filter(webhook=OuterRef("pk")))
    endpoints = Webhook.objects.alias(first_due=Subquery(due.values("pk")[:1]))
    return due_work.select_due(endpoints.filter(first_due__isnull=False)).values_list("pk")


@due_job(Webhook, Delivery, queue="webhooks", calls=_list_due_endpoints)
def deliver(webhook_pk: int) -> None:
    """Send what is due to one endpoint, unless another thread is doing so."""
    endpoint = Webhook.objects.filter(pk=webhook_pk)
    is_failing = endpoint.exclude(failing_since=None).exists()
    with (_FAILING if is_failing else _HEALTHY).try_acquire() as has_room:
        if has_room:
            with due_work.claim(endpoint, timedelta(seconds=2 * RUN_SECONDS)) as webhook:
                if webhook:
                    _Run(webhook).send()


class _Run:
    """Only the holder of an endpoint's lease starts deliveries.

    Each delivery has a lease of its own too, so the endpoint can be handed on while slow answers
    are still awaited.
    """

    def __init__(self, webhook: Webhook) -> None:
        self._webhook = webhook
        self._deliveries = webhook.deliveries.select_related("game").only(*_SENT_FIELDS, "webhook")
        self._in_flight: dict[Future[Outcome], Delivery] = {}
        self._paused_until: datetime | None = None

    def send(self) -> None:
        leased, stop_at = self._webhook, time.monotonic() + RUN_SECONDS
        while time.monotonic() < stop_at and not self._paused_until and self._fill():
            self._collect(ROUND_SECONDS)
        if not self._paused_until:
            due_work.release(leased)
            # A task that was sent while we held the lease has done nothing.
            if due_work.select_due(self._deliveries).exists():
                deliver.delay_on_commit(leased.pk)
        while self._in_flight:
            self._collect(10 * ROUND_SECONDS)

    def _fill(self) -> bool:
        """Start as many deliveries as the window has room for. Say whether any is in flight."""
        window = settings.KINGDOM_WEBHOOK_WINDOW
        room = (window // 4 or 1 if self._webhook.failing_since else window) - len(self._in_flight)
        if room > 0 and due_work.select_due(self._deliveries).exists():
            self._start(room)
        return bool(self._in_flight)

    def _start(self, count: int) -> None:
        # The app may have changed, disabled or rotated it since the last round.
        webhook = Webhook.objects.get(pk=self._webhook.pk)
        if webhook.disabled_reason:
            disable(webhook, webhook.disabled_reason)
            return
        if webhook.url != self._webhook.url and self._in_flight:
            return
        self._webhook = webhook
        batch = due_work.lease(self._deliveries, get_lease(), count)
        messages = write_messages(webhook, batch, timezone.now())
        for delivery, message in zip(batch, messages, strict=True):
            self._in_flight[outbound.post(webhook.url, message)] = delivery

    def _collect(self, seconds: float) -> None:
        done, _ = wait(self._in_flight, seconds)
        attempts = [(self._in_flight.pop(future), future.result()) for future in done]
        if not attempts:
            return
        record_attempts(self._webhook, attempts, [row.pk for row in self._in_flight.values()])
        if pause := max(find_pause(outcome) for _, outcome in attempts):
            until = timezone.now() + pause
            self._paused_until = max(until, self._paused_until or until)
            endpoint = Webhook.objects.filter(pk=self._webhook.pk, url=self._webhook.url)
            endpoint.update(due_at=self._paused_until)
