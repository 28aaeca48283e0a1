"""Sending errors to Sentry. It learns what failed and where, but none of the data involved."""

import logging
from importlib.metadata import version
from typing import Any

import sentry_sdk
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from sentry_sdk.integrations.atexit import AtexitIntegration
from sentry_sdk.integrations.excepthook import ExcepthookIntegration
from sentry_sdk.integrations.logging import LoggingIntegration
from sentry_sdk.utils import BadDsn

from api.http.request_ids import request_id
from config.telemetry import FLUSH_SECONDS


def start() -> None:
    try:
        sentry_sdk.init(
            settings.SENTRY_DSN,
            release=f"kingdom@{version('kingdom')}",
            # Every error is logged, or ends the process. The other integrations would add requests,
            # queries and tasks.
            default_integrations=False,
            integrations=[
                AtexitIntegration(),
                ExcepthookIntegration(),
                LoggingIntegration(level=None, event_level=logging.ERROR),
            ],
            include_local_variables=False,
            shutdown_timeout=FLUSH_SECONDS,
            before_send=_remove_data,
        )
    except BadDsn as error:
        raise ImproperlyConfigured(f"SENTRY_DSN is not valid: {error}") from None


def flush() -> None:
    sentry_sdk.flush()


def _remove_data(event: Any, hint: Any) -> Any:
    """An error's text can quote a row or a request. The log has that text, under the same id."""
    event.pop("extra", None)
    if logger := event.get("logger"):
        # Our own messages are fixed templates, but a library may write data into its message.
        is_ours = logger.startswith(("api.", "config.", "games."))
        event["logentry"] = {"message": event["logentry"]["message"] if is_ours else logger}
    for exception in event.get("exception", {}).get("values", ()):
        exception["value"] = ""
    if request_id.get():
        event["tags"] = {"request_id": request_id.get()}
    return event
