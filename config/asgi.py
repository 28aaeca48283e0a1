"""The ASGI app that uvicorn serves."""

from django.core.wsgi import get_wsgi_application

django_app = get_wsgi_application()

# These need Django to be set up.
from api.bridge import Bridge  # noqa: E402
from api.graphql.sockets import serve_socket  # noqa: E402
from config.roles import start_pulse  # noqa: E402
from games.usecases import uptime  # noqa: E402

start_pulse(uptime.WEB, seconds=uptime.WEB_PULSE_SECONDS)
application = Bridge(django_app, serve_socket)
