"""The window of deliveries in flight, and an endpoint that asks us to wait."""

import threading
import time
from datetime import timedelta
from random import Random
from unittest import mock

import pytest
import time_machine
from django.utils import timezone
from django.utils.http import http_date

from games.models import Delivery, Webhook
from games.runtime import outbound
from tests.support.client import ok
from tests.support.work import deliver_webhooks, later


@pytest.fixture
def queue(backend, receiver, settings):
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE, settings.KINGDOM_WEBHOOK_WINDOW = True, 4
    hook = ok(backend.post("/webhooks", json={"url": receiver.url}), 201)["id"]
    return lambda count: [ok(backend.post(f"/webhooks/{hook}/test"), 202) for _ in range(count)]


def test_one_slow_answer_holds_up_no_other_and_connections_are_reused(queue, receiver):
    queue(20)
    receiver.keeps_connections, others_arrived = True, threading.Event()

    released_by_the_last = []

    def hold_the_first(number):
        if number == 20:
            others_arrived.set()
        if number == 1:
            released_by_the_last.append(others_arrived.wait(8))

    receiver.before_answer = hold_the_first

    deliver_webhooks()

    assert set(Delivery.objects.values_list("status", "attempts")) == {("delivered", 1)}
    assert released_by_the_last == [True]
    assert len(receiver.peers) <= 4


@pytest.mark.parametrize(
    ("status", "header", "seconds"),
    [(429, "600", 600), (503, "date", 600), (429, None, 5), (429, "9" * 50, 3600)],
)
def test_an_endpoint_that_asks_for_a_pause_gets_it(queue, receiver, status, header, seconds):
    queue(10)
    receiver.status, began = status, timezone.now()
    if header:
        receiver.headers["Retry-After"] = (
            http_date(time.time() + 601) if header == "date" else header
        )

    deliver_webhooks()
    tried, receiver.status = len(receiver.requests), 204
    with time_machine.travel(began + timedelta(seconds=seconds - 1), tick=False):
        deliver_webhooks()

    assert len(receiver.requests) == tried == 4
    with later(seconds=1.2 * seconds):
        deliver_webhooks()
    assert Delivery.objects.filter(status="delivered").count() == 10


def test_retries_are_spread_out(queue, receiver, monkeypatch):
    monkeypatch.setattr("games.events.retries.random", Random(0))
    queue(4)
    receiver.status = 500

    with time_machine.travel(timezone.now(), tick=False):
        deliver_webhooks()
        waits = {(d.due_at - timezone.now()).total_seconds() for d in Delivery.objects.all()}

    assert len(waits) == 4
    assert 5 <= min(waits) < max(waits) <= 5.5


def test_a_resolver_that_hangs_does_not_outlast_the_time_limit(queue, settings):
    queue(2)
    settings.KINGDOM_WEBHOOK_SECONDS, may_end, ended = 0.1, threading.Event(), []
    Webhook.objects.update(url="http://slow.test/")

    def hang(host):
        ended.append(may_end.wait(60))
        raise OSError

    with mock.patch("games.runtime.addresses.resolve", side_effect=hang):
        deliver_webhooks()
        assert ended == []
        may_end.set()
        outbound.close()

    assert {d.last_error for d in Delivery.objects.all()} == {"No answer within 0.1 seconds."}
