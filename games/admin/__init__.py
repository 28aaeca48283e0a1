"""The operator's admin. Importing a module registers its models."""

from django.contrib import admin

from games.admin import apps, games, players

__all__ = ["apps", "games", "players"]

admin.site.site_header = admin.site.site_title = "Kingdom"
admin.site.index_title = "Operations"
