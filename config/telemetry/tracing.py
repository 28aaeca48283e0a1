"""Tracing a request and the tasks that it sets off.

OpenTelemetry's own instrumentations record addresses and errors' texts, which can hold a player's
id, a link or a message. These spans have only a route's pattern or a task's name, and an outcome.
"""

from contextlib import ExitStack
from typing import Any

from celery import signals
from django.http import HttpRequest, HttpResponse
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from api.http.middleware import Handler, name_request

_PARENT = "traceparent"
_propagator = TraceContextTextMapPropagator()
_provider = TracerProvider(
    resource=Resource.create({"service.name": "kingdom"}).merge(OTELResourceDetector().detect())
)
_tracer = _provider.get_tracer("kingdom")


def start() -> None:
    _provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    signals.before_task_publish.connect(_pass_trace_on)
    signals.task_prerun.connect(_begin_task)
    signals.task_postrun.connect(_end_task)


def flush() -> None:
    _provider.force_flush()


def trace_request(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with _open_span("request", SpanKind.SERVER, request.headers.get(_PARENT, "")) as span:
            response = get_response(request)
            method, route = name_request(request)
            span.update_name(f"{method} {route}")
            span.set_attribute("http.request.method", method)
            span.set_attribute("http.route", route)
            span.set_attribute("http.response.status_code", response.status_code)
            if response.status_code >= 500:
                span.set_status(StatusCode.ERROR)
            return response

    return middleware


def _open_span(name: str, kind: SpanKind, parent: str) -> Any:
    context = _propagator.extract({_PARENT: parent})
    return _tracer.start_as_current_span(
        name, context, kind, record_exception=False, set_status_on_exception=False
    )


def _pass_trace_on(headers: dict[str, Any], **details: Any) -> None:
    _propagator.inject(headers)


def _begin_task(task: Any, **details: Any) -> None:
    """What the scheduler sends each second has no parent, and is not traced."""
    task.request.open_spans = ExitStack()
    if parent := task.request.get(_PARENT):
        task.request.open_spans.enter_context(_open_span(task.name, SpanKind.CONSUMER, parent))


def _end_task(task: Any, state: str, **details: Any) -> None:
    if state == "FAILURE":
        trace.get_current_span().set_status(StatusCode.ERROR)
    task.request.open_spans.close()
