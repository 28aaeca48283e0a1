"""The ASGI app that uvicorn serves."""

from django.conf import settings
from django.core.wsgi import get_wsgi_application

django_app = get_wsgi_application()

from api.bridge import Bridge  # noqa: E402  (It needs Django to be set up.)

application = Bridge(django_app, threads=settings.KINGDOM_WEB_THREADS)
