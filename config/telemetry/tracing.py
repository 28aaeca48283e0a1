"""Tracing a request and the tasks that it sets off.

OpenTelemetry's own instrumentations record addresses and errors' texts, which can hold a player's
id, a link or a message. These spans have only a route's pattern or a task's name, and an outcome.
"""

import time
from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

from celery import signals
from django.http import HttpRequest, HttpResponse
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.sampling import Decision
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from api.http.callers import admitted
from api.http.middleware import Handler, name_request
from games.models import ApiKey

_PARENT = "traceparent"
_propagator = TraceContextTextMapPropagator()
_provider = TracerProvider(
    resource=Resource.create({"service.name": "kingdom"}).merge(OTELResourceDetector().detect())
)
_tracer = _provider.get_tracer("kingdom")
# A request's span is opened when it is first needed, since it depends on who is calling.
_get_span: ContextVar[Callable[[], Span]] = ContextVar("get_span", default=trace.get_current_span)


def start() -> None:
    _provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    signals.before_task_publish.connect(_pass_trace_on)
    signals.task_prerun.connect(_begin_task)
    signals.task_postrun.connect(_end_task)


def flush() -> None:
    _provider.force_flush()


def trace_request(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        admitted.set(None)
        get_span = cache(partial(_open_request_span, request, time.time_ns()))
        earlier = _get_span.set(get_span)
        try:
            response = get_response(request)
        finally:
            _get_span.reset(earlier)
        span, (method, route) = get_span(), name_request(request)
        span.update_name(f"{method} {route}")
        span.set_attribute("http.request.method", method)
        span.set_attribute("http.route", route)
        span.set_attribute("http.response.status_code", response.status_code)
        if response.status_code >= 500:
            span.set_status(StatusCode.ERROR)
        span.end()
        return response

    return middleware


def _open_request_span(request: HttpRequest, began: int) -> Span:
    """A `traceparent` can demand a trace, and anybody can become a player. Only a key is obeyed."""
    caller = admitted.get()
    parent = request.headers.get(_PARENT, "") if caller else ""
    if (
        caller
        and parent
        and not isinstance(caller.credential, ApiKey)
        and not _would_trace_anyway()
    ):
        return trace.INVALID_SPAN
    context = _propagator.extract({_PARENT: parent})
    return _tracer.start_span("request", context, SpanKind.SERVER, start_time=began)


def _would_trace_anyway() -> bool:
    """The id is ours, since some samplers go by it, and a caller could pick one that they take."""
    trace_id = _provider.id_generator.generate_trace_id()
    verdict = _provider.sampler.should_sample(Context(), trace_id, "request")
    return verdict.decision is Decision.RECORD_AND_SAMPLE


def _pass_trace_on(headers: dict[str, Any], **details: Any) -> None:
    _propagator.inject(headers, trace.set_span_in_context(_get_span.get()()))


def _begin_task(task: Any, **details: Any) -> None:
    """What the scheduler sends each second has no parent, and is not traced."""
    task.request.open_spans = ExitStack()
    if parent := task.request.get(_PARENT):
        span = _tracer.start_as_current_span(
            task.name,
            _propagator.extract({_PARENT: parent}),
            SpanKind.CONSUMER,
            record_exception=False,
            set_status_on_exception=False,
        )
        task.request.open_spans.enter_context(span)


def _end_task(task: Any, state: str, **details: Any) -> None:
    if state == "FAILURE":
        trace.get_current_span().set_status(StatusCode.ERROR)
    task.request.open_spans.close()
