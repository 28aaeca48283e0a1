from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from games.admin.base import ModelAdmin, ReadOnly
from games.models import ApiKey, App
from games.usecases.apps import revoke_key


@admin.register(App)
class AppAdmin(ReadOnly, ModelAdmin):
    list_display = fields = ("slug", "name", "allow_guests", "created_at")
    search_fields = ("slug", "name")


@admin.register(ApiKey)
class ApiKeyAdmin(ReadOnly, ModelAdmin):
    list_display = fields = ("__str__", "app", "created_at", "revoked_at")
    list_select_related = ("app",)
    actions = ("revoke",)

    def has_revoke_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.change_apikey")

    @admin.action(description="Revoke the selected keys", permissions=["revoke"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        for key in keys:
            revoke_key(key)
            self.log_change(request, key, "Revoked.")
