"""Optional reports to Sentry and to an OpenTelemetry collector."""

from functools import cache
from importlib import import_module

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured


@cache
def start() -> None:
    wanted = (
        (settings.SENTRY_DSN, "errors", "sentry"),
        (settings.KINGDOM_TRACING, "tracing", "opentelemetry"),
    )
    for is_wanted, module, extra in wanted:
        if is_wanted:
            try:
                import_module(f"{__name__}.{module}").start()
            except ModuleNotFoundError:
                advice = f"""install it with: pip install ".[{extra}]" """.strip()
                raise ImproperlyConfigured(f"The settings ask for {extra}; {advice}") from None
