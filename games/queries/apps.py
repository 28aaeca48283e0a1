from games import access
from games.access import Caller
from games.models import App
from games.shapes.apps import AppSettings
from games.shapes.fields import Id


def get_settings(caller: Caller) -> AppSettings:
    access.require_app(caller, "read the app's settings")
    app = App.objects.get(pk=caller.app.pk)
    origins = sorted(app.origins.values_list("origin", flat=True))
    return AppSettings(
        id=Id(app.slug),
        name=app.name,
        allow_guests=app.allow_guests,
        origins=origins,
        clocks_paused=app.pauses.filter(ended_at=None).exists(),
    )
