from django.contrib import admin

from games.admin.base import ModelAdmin, ReadOnly
from games.models import Player, Token


@admin.register(Player)
class PlayerAdmin(ReadOnly, ModelAdmin):
    list_display = fields = ("external_id", "name", "app", "created_at")
    list_select_related = ("app",)
    search_fields = ("external_id", "name")


@admin.register(Token)
class TokenAdmin(ReadOnly, ModelAdmin):
    list_display = fields = ("player", "scope", "created_at", "expires_at")
    list_select_related = ("player",)
