"""The settings in a document."""

from typing import Any

from games.accounts.apps import change_settings, get_settings
from games.accounts.shapes.apps import AppSettingsInput
from games.common.shapes import Input
from games.configuration.pointing import pointing_at
from games.configuration.shapes import SHARED_SETTINGS
from games.models import App

# A new app has no row for these, or null where a request has an empty list.
_EMPTY: dict[str, Any] = {
    "blocked_words": [],
    "daily_challenge": None,
    "exclude_goals": [],
    "expansions": [],
}


def describe_settings(app: App) -> dict[str, Any]:
    return get_settings(app).model_dump(mode="json", include={*SHARED_SETTINGS})


def fill_in(wanted: Input) -> dict[str, Any]:
    """Every shared setting, in the form that `describe_settings` gives."""
    of_new_app = vars(App()) | _EMPTY
    given = wanted.model_dump(mode="json", exclude_none=True)
    values = {name: given.get(name, of_new_app[name]) for name in SHARED_SETTINGS}
    if daily := values["daily_challenge"]:
        is_enabled = daily.pop("enabled")
        values["daily_challenge"] = {"name": None, "setup": None} | daily if is_enabled else None
    return values


def match_settings(app: App, wanted: Input) -> None:
    current = describe_settings(app)
    changed = {name: value for name, value in fill_in(wanted).items() if value != current[name]}
    with pointing_at("/settings", "The settings"):
        change_settings(app, AppSettingsInput.read(changed))
    app.refresh_from_db()
