"""The operator's admin. Importing a module registers its models."""

from importlib import import_module

from django.contrib import admin
from django_otp.plugins.otp_static.models import StaticDevice
from django_otp.plugins.otp_totp.models import TOTPDevice

from games.admin import (
    apps,
    contests,
    games,
    insights,
    ladders,
    moderation,
    notifications,
    operators,
    players,
    scenarios,
    webhooks,
)
from games.admin.lists import restrict_library_lists

__all__ = [
    "apps",
    "contests",
    "games",
    "insights",
    "ladders",
    "moderation",
    "notifications",
    "operators",
    "players",
    "scenarios",
    "webhooks",
]

admin.site.disable_action("delete_selected")
# django-otp's own pages would show one operator's secrets to another.
for device in (StaticDevice, TOTPDevice):
    import_module(f"{device._meta.app_config.name}.admin")
    admin.site.unregister(device)
restrict_library_lists()
