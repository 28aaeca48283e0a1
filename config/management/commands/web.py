from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import uvicorn
from django.core.management import BaseCommand, CommandError
from uvicorn.supervisors import Multiprocess

from config import roles


class Command(BaseCommand):
    help = "Run the web role."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        roles.add_address_arguments(parser)
        parser.add_argument("--workers", default=1, type=int, help="processes (default: 1)")

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        roles.require_redis("web")
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        config = uvicorn.Config(host=host, port=port, workers=workers, **roles.UVICORN_OPTIONS)
        listeners = roles.duplicate_listener(config.bind_socket())
        if workers > 1:
            Multiprocess(config, listeners).run()
        else:
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run(listeners)
