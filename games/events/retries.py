"""Recording what came of deliveries: when to try again, and when to give an endpoint up."""

import random
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from http import HTTPStatus

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from games.common.enums import DeliveryStatus
from games.events import bulk_changes
from games.events.bulk_changes import Kind
from games.models import Delivery, Webhook
from games.runtime.outbound import Outcome

HOUR = 3600
# The wait after each failed attempt: 76 hours in all.
RETRY_SECONDS = (5, 15, 60, 300, 1800, *(hours * HOUR for hours in (2, 5, 10, 14, 20, 24)))
# Each wait is up to this much longer, so that what failed together is not tried together.
JITTER = 0.1
LONGEST_PAUSE_SECONDS = HOUR
LASTING_FAILURE = timedelta(days=3)


def record_attempts(
    webhook: Webhook, attempts: Sequence[tuple[Delivery, Outcome]], in_flight: list[int]
) -> None:
    now, arrived = timezone.now(), defaultdict(list)
    for delivery, outcome in attempts:
        if outcome.error:
            _record_failure(delivery, outcome, now)
        else:
            arrived[outcome.status, delivery.due_at].append(delivery.pk)
    for (status, lease), pks in arrived.items():
        _select_leased(pks, lease).update(
            status=DeliveryStatus.DELIVERED,
            due_at=None,
            attempts=F("attempts") + 1,
            last_status=status,
            last_error="",
        )
    _record_health(webhook, attempts, in_flight, now)


def find_pause(outcome: Outcome) -> timedelta:
    """How long the endpoint asked to be left alone."""
    if outcome.status == HTTPStatus.TOO_MANY_REQUESTS and outcome.retry_after is None:
        return timedelta(seconds=RETRY_SECONDS[0])
    return timedelta(seconds=min(outcome.retry_after or 0, LONGEST_PAUSE_SECONDS))


def disable(webhook: Webhook, reason: str) -> None:
    webhook.disabled_reason = reason
    webhook.save(update_fields=["disabled_reason"])
    webhook.bulk_changes.exclude(kind=Kind.GIVE_UP).delete()
    if not webhook.bulk_changes.exists():
        bulk_changes.begin(webhook, Kind.GIVE_UP)


def _select_leased(pks: list[int], lease: datetime | None) -> QuerySet[Delivery]:
    """A redelivery that was asked for meanwhile has ended the lease, and must still happen."""
    was_disabled = Q(status=DeliveryStatus.FAILED)
    return Delivery.objects.filter(Q(due_at=lease) | was_disabled, pk__in=pks)


def _record_failure(delivery: Delivery, outcome: Outcome, now: datetime) -> None:
    status, due_at = DeliveryStatus.FAILED, None
    if delivery.attempts < len(RETRY_SECONDS):
        wait = max(timedelta(seconds=RETRY_SECONDS[delivery.attempts]), find_pause(outcome))
        status, due_at = DeliveryStatus.PENDING, now + wait * random.uniform(1, 1 + JITTER)
    _select_leased([delivery.pk], delivery.due_at).update(
        status=status,
        due_at=due_at,
        attempts=delivery.attempts + 1,
        last_status=outcome.status,
        last_error=outcome.error,
    )


def _record_health(
    webhook: Webhook,
    attempts: Sequence[tuple[Delivery, Outcome]],
    in_flight: list[int],
    now: datetime,
) -> None:
    # What an earlier address answered says nothing about the endpoint's present one.
    row = Webhook.objects.filter(pk=webhook.pk, url=webhook.url)
    failures = [delivery.pk for delivery, outcome in attempts if outcome.error]
    if len(failures) == len(attempts):
        webhook.failing_since = webhook.failing_since or now
        row.filter(failing_since=None).update(failing_since=now)
    elif webhook.failing_since:
        # The endpoint works again. Send its waiting retries now, unless it asked them to wait.
        waiting = webhook.deliveries.filter(due_at__gt=now).exclude(pk__in=failures + in_flight)
        waiting = waiting.exclude(last_status=HTTPStatus.TOO_MANY_REQUESTS).order_by("due_at")
        # PostgreSQL rechecks only the outer filter for a delivery that has ended meanwhile.
        soonest = Delivery.objects.filter(pk__in=waiting[: bulk_changes.BATCH], due_at__gt=now)
        if soonest.update(due_at=now) == bulk_changes.BATCH:
            bulk_changes.begin(webhook, Kind.RETRY_NOW)
        webhook.failing_since = None
        row.update(failing_since=None)
    reason = ""
    if any(outcome.status == HTTPStatus.GONE for _, outcome in attempts):
        reason = "It answered 410 Gone."
    elif webhook.failing_since and now - webhook.failing_since >= LASTING_FAILURE:
        reason = "It failed for three days."
    if failures and (current := row.first()) and (reason := current.disabled_reason or reason):
        disable(current, reason)
