import os
import signal
import socket
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from types import FrameType
from typing import Any

import uvicorn
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.db import connection, transaction

from config import roles
from games.accounts.apps import DEMO_APP, OPERATOR, prepare_first_start
from games.models import App
from games.operators import second_factor
from games.runtime.migrating import migrated
from games.scenarios.keeping import add_tutorial


class Command(BaseCommand):
    help = "Migrate, then run the web server, a worker and the scheduler in one process."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        roles.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        # Bind first, so that a start which is bound to fail doesn't use up the one-time secrets.
        listener = _listen(host, port)
        roles.check_redis()
        with migrated():
            self._greet(host, listener.getsockname()[1])
        connection.close()
        _handle_stop_signals(_exit)
        roles.prepare_process()
        with roles.run_worker_and_scheduler():
            server = _Server(uvicorn.Config(**roles.UVICORN_OPTIONS))
            server.run(roles.duplicate_listener(listener))

    def _greet(self, host: str, port: int) -> None:
        url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        embedded = connection.vendor == "sqlite"
        lines = [
            f"Kingdom is serving at {url}",
            *([f"  Play     {url}/"] if settings.KINGDOM_PLAY_PAGE else []),
            f"  REST     {url}/api/v1",
            f"  Docs     {url}/api/docs",
            f"  GraphQL  {url}/graphql",
            f"  Admin    {url}/admin/",
            f"  Data     {settings.KINGDOM_DATA_DIR if embedded else 'PostgreSQL'}",
        ]
        with transaction.atomic():
            if first := prepare_first_start():
                add_tutorial(App.objects.get(slug=DEMO_APP))
                code = second_factor.reset(User.objects.get(username=OPERATOR))
        if first:
            lines += [
                "",
                "This is the first start. Keep these; they are not shown again.",
                f"  Demo app key       {first.key}",
                f"  Operator           {OPERATOR}",
                f"  Operator password  {first.password}",
                f"  Enrolment code     {code} (for the operator's second factor)",
            ]
        self.stdout.write("\n".join(lines))
        self.stdout.flush()


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """At a second SIGINT, uvicorn would cancel its tasks and log a traceback for each."""
        super().handle_exit(signal.SIGTERM, frame)


def _exit() -> None:
    """Once it has drained, uvicorn raises the signal again; exiting lets the worker finish too."""
    # Another signal ends the process at once. Nothing is lost, since unfinished work stays due.
    _handle_stop_signals(lambda: os._exit(0))
    sys.exit(0)


def _handle_stop_signals(handle: Callable[[], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: handle())


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = f"Can't listen on {host} port {port}: {error.strerror}."
        raise CommandError(f"{reason} Choose another --host or --port.") from None
