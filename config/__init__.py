"""Wiring: settings, URLs, the ASGI and Celery apps, and the process roles."""

# Importing it here makes it the app that every process sends tasks through.
from config.celery import app as celery_app

__all__ = ["celery_app"]
