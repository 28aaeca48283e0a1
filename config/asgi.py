"""The ASGI app that uvicorn serves."""

from django.core.wsgi import get_wsgi_application

from config.loading import load_for_good

with load_for_good():
    django_app = get_wsgi_application()

    # These need Django to be set up. It would load the URLs itself, but during the first request.
    from api.bridge import Bridge
    from api.graphql.sockets import serve_socket
    from config import urls  # noqa: F401
    from config.roles import start_pulse
    from games.usecases import uptime

start_pulse(uptime.WEB, seconds=uptime.WEB_PULSE_SECONDS)
application = Bridge(django_app, serve_socket)
