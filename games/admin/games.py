from django.contrib import admin

from games.admin.base import ModelAdmin, ReadOnly, TabularInline
from games.models import Game, LogEntry, Seat


class SeatInline(ReadOnly, TabularInline):
    model = Seat
    fields = ("number", "player", "status")


@admin.register(Game)
class GameAdmin(ReadOnly, ModelAdmin):
    list_display = ("public_id", "app", "status", "version", "updated_at", "work", "failures")
    list_filter = ("status",)
    list_select_related = ("app",)
    # The seed and the set-up, which holds any scripted cards, would give the deal away.
    fields = (*list_display, "due_at", "deadline", "rules_version", "visibility", "result")
    inlines = (SeatInline,)


@admin.register(Seat)
class SeatAdmin(ReadOnly, ModelAdmin):
    list_display = fields = ("game", "number", "player", "status")
    list_select_related = ("game", "player")


@admin.register(LogEntry)
class LogEntryAdmin(ReadOnly, ModelAdmin):
    list_display = fields = (
        "game",
        "version",
        "at",
        "type",
        "seat",
        "by",
        "tile",
        "origin",
        "target",
    )
    list_select_related = ("game",)
    show_full_result_count = False
