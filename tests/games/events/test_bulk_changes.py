"""An endpoint with more deliveries than one statement may change."""

from collections import Counter

import pytest
from django.utils import timezone

from games.events import bulk_changes
from games.events.retries import record_attempts
from games.models import BulkChange, Delivery, Webhook
from games.runtime.outbound import Outcome
from tests.support.client import ok
from tests.support.locks import needs_row_locks, race
from tests.support.work import from_now, later


@pytest.fixture
def hook(backend, monkeypatch):
    monkeypatch.setattr(bulk_changes, "BATCH", 2)
    created = ok(backend.post("/webhooks", json={"url": "https://hooks.invalid/"}), 201)
    for _ in range(7):
        ok(backend.post(f"/webhooks/{created['id']}/test"), 202)
    return f"/webhooks/{created['id']}"


def count_statuses():
    return Counter(Delivery.objects.values_list("status", flat=True))


def finish():
    for pk in [*BulkChange.objects.values_list("pk", flat=True)] * 2:
        bulk_changes.continue_bulk_change(pk)
    assert not BulkChange.objects.exists()


def test_a_request_changes_one_batch_and_a_worker_the_rest(backend, hook):
    ok(backend.patch(hook, json={"enabled": False}))
    assert count_statuses() == {"failed": 2, "pending": 5}
    finish()
    assert count_statuses() == {"failed": 7}

    ok(backend.patch(hook, json={"enabled": True}))
    since = {"since": from_now(hours=-1), "failed_only": True}
    assert ok(backend.post(f"{hook}/redeliver", json=since), 202) == {"count": 7}
    assert count_statuses() == {"failed": 5, "pending": 2}
    finish()
    assert count_statuses() == {"pending": 7}


def test_enabling_an_endpoint_stops_its_deliveries_from_being_given_up(backend, hook):
    for enabled in (False, True):
        ok(backend.patch(hook, json={"enabled": enabled}))
    finish()
    assert count_statuses() == {"failed": 2, "pending": 5}


@pytest.fixture
def recover(hook):
    """Make the endpoint a failing one, whose retries are hours away.

    Returns a function that records one successful delivery to it.
    """
    with later(hours=5):
        Delivery.objects.update(due_at=timezone.now())
    Webhook.objects.update(failing_since=timezone.now())
    attempts = [(Delivery.objects.first(), Outcome(200, ""))]
    return lambda: record_attempts(Webhook.objects.get(), attempts, [])


def test_an_endpoint_that_recovers_gets_all_of_its_waiting_retries(recover):
    recover()
    assert Delivery.objects.filter(due_at__gt=timezone.now()).count() == 2
    finish()
    assert not Delivery.objects.filter(due_at__gt=timezone.now()).exists()


@needs_row_locks
@pytest.mark.django_db(transaction=True)
def test_a_delivery_that_ends_while_its_endpoint_recovers_is_not_sent_again(recover):
    others = Delivery.objects.exclude(pk=Delivery.objects.first().pk)

    race(lambda: others.update(status="delivered", due_at=None), recover)

    assert not Delivery.objects.filter(due_at__isnull=False).exists()
