"""What a load balancer or an orchestrator asks."""

from functools import cache

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from games.runtime import broker
from games.runtime.database import is_disk_full, is_read_only, name_failure
from games.runtime.heartbeats import read_heartbeats
from games.runtime.migrating import is_migrated
from games.runtime.redis_check import find_refusal


class NotMigrated(Exception):
    pass


@never_cache
def report_alive(request: HttpRequest) -> JsonResponse:
    """Answer `/healthz` under another web server. Under ours, `api.bridge` answers it."""
    return JsonResponse({"status": "ok"})


@never_cache
def report_ready(request: HttpRequest) -> JsonResponse:
    """Only the database decides: without Redis or workers, players can still move."""
    report = {
        "status": "unavailable",
        "database": "ok",
        "migrations": "ok",
        "redis": _check_redis(),
    }
    try:
        _require_migrated()
        report |= {
            role: "ok" if heartbeat.is_alive else "silent"
            for role, heartbeat in read_heartbeats().items()
        }
        if is_read_only():
            return JsonResponse(report | {"database": "read_only"}, status=503)
        if is_disk_full():
            return JsonResponse(report | {"database": "disk_full"}, status=503)
    except NotMigrated:
        return JsonResponse(report | {"migrations": "pending"}, status=503)
    except (DatabaseError, InterfaceError) as error:
        return JsonResponse(
            report | {"database": name_failure(error), "migrations": "unknown"}, status=503
        )
    return JsonResponse(report | {"status": "ok"})


@cache
def _require_migrated() -> None:
    """Check for pending migrations. That is slow, so a success is cached."""
    if not is_migrated():
        raise NotMigrated


def _check_redis() -> str:
    if not settings.REDIS_URL:
        return "unused"
    if not broker.attempt(broker.get_redis().ping):
        return "unreachable"
    return "refusing" if find_refusal() else "ok"
