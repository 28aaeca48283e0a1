"""Optional reports to Sentry and to an OpenTelemetry collector."""

import threading
import time
from functools import cache
from importlib import import_module
from types import ModuleType

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

FLUSH_SECONDS = 5

_started: list[ModuleType] = []


@cache
def start() -> None:
    wanted = (
        (settings.SENTRY_DSN, "errors", "sentry"),
        (settings.KINGDOM_TRACING, "tracing", "opentelemetry"),
    )
    for is_wanted, name, extra in wanted:
        if is_wanted:
            try:
                module = import_module(f"{__name__}.{name}")
            except ModuleNotFoundError:
                advice = f"""install it with: pip install ".[{extra}]" """.strip()
                raise ImproperlyConfigured(f"The settings ask for {extra}; {advice}") from None
            module.start()
            _started.append(module)


def flush() -> None:
    """Send what is waiting. The libraries do so by themselves only if Python exits normally."""
    # On threads, so that a collector which hangs holds up neither the other one nor the exit.
    threads = [threading.Thread(target=module.flush, daemon=True) for module in _started]
    give_up_at = time.monotonic() + FLUSH_SECONDS
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(give_up_at - time.monotonic())
