"""The ASGI app that uvicorn serves."""

import sys
from functools import partial

import django
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections

from config import telemetry
from config.loading import freeze_loaded_objects

with freeze_loaded_objects():
    django.setup()
    telemetry.start()
    django_app = get_wsgi_application()

    # These need Django to be set up. It would load the URLs itself, but during the first request.
    from api.bridge import Bridge
    from api.graphql.transport.sockets import serve_socket
    from config import roles, supervision, urls  # noqa: F401
    from games.runtime import heartbeats

roles.prepare_process()
# Django would close the connection in the middle of a batch of moves. Each of our threads checks
# its own connection before it starts on some work.
for signal in (request_started, request_finished):
    signal.disconnect(close_old_connections)
# A move gives up the interpreter at each trip to the database or Redis. By default, a thread that
# computes a long answer beside it would then keep it waiting for 5 ms each time.
sys.setswitchinterval(0.00025)
application = Bridge(
    django_app, serve_socket, partial(supervision.beat, heartbeats.WEB), roles.finish_web_process
)
