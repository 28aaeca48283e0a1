"""Prometheus metrics. They are the whole installation's, whichever process is asked."""

import hmac
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from api.http import errors
from api.http.middleware import BUCKETS
from games.common.errors import Code, Problem
from games.operations.overview import take_overview
from games.runtime import counters
from games.runtime.heartbeats import read_heartbeats

_COUNTERS = {
    "requests": ("HTTP requests answered.", ["method", "route", "status"]),
    "shed_requests": ("Requests refused before they got a thread.", ["cause"]),
    "bot_failures": ("Turns in which a bot failed or ran out of time.", ["level", "cause"]),
    "push_failures": ("Attempts to send a notification that failed.", ["service"]),
    "coach_failures": ("Hints and reviews that failed or ran out of time.", ["kind"]),
}


class Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        try:
            counters.store()
            metrics = list(self._read())
        except (DatabaseError, InterfaceError):
            metrics = []
        description = "0 if the database, which holds every other metric, can't be used."
        yield GaugeMetricFamily("kingdom_database_up", description, bool(metrics))
        yield from metrics

    def _read(self) -> Iterator[Metric]:
        for name, (description, labels) in _COUNTERS.items():
            counter = CounterMetricFamily(f"kingdom_{name}", description, labels=labels)
            for values, total in counters.read(name).items():
                counter.add_metric(values, total)
            yield counter
        yield _collect_durations()
        for name, value in take_overview()._asdict().items():
            yield GaugeMetricFamily(f"kingdom_{name}", name.replace("_", " ").capitalize(), value)
        seen = GaugeMetricFamily(
            "kingdom_role_seen_timestamp_seconds", "A role's last heartbeat.", labels=["role"]
        )
        for role, heartbeat in read_heartbeats().items():
            seen.add_metric([role], heartbeat.at.timestamp() if heartbeat.at else 0)
        yield seen


@never_cache
def report_metrics(request: HttpRequest) -> HttpResponse:
    if not settings.KINGDOM_METRICS_TOKEN:
        raise Http404
    given = request.headers.get("Authorization", "").encode()
    if not hmac.compare_digest(given, f"Bearer {settings.KINGDOM_METRICS_TOKEN}".encode()):
        return errors.answer(
            Problem(Code.UNAUTHENTICATED, "Send KINGDOM_METRICS_TOKEN as a bearer token.")
        )
    return HttpResponse(generate_latest(Installation()), content_type=CONTENT_TYPE_LATEST)


def _collect_durations() -> Metric:
    stored = Counter({label: total for (label,), total in counters.read("durations").items()})
    totals = accumulate(stored[str(bound)] for bound in BUCKETS)
    bounds = [str(bound).replace("inf", "+Inf") for bound in BUCKETS]
    return HistogramMetricFamily(
        "kingdom_request_seconds",
        "Time that a request spent on its thread.",
        buckets=list(zip(bounds, totals, strict=True)),
        sum_value=stored["microseconds"] / 1e6,
    )
