"""Operators' accounts."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.http import HttpRequest

from games.operators import second_factor

admin.site.unregister(User)


@admin.register(User)
class OperatorAccountAdmin(UserAdmin):  # type: ignore[type-arg]
    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        """The password's field has a link to reset it, whoever is reading."""
        fieldsets = super().get_fieldsets(request, obj)
        if obj is None or self.has_change_permission(request, obj):
            return fieldsets
        return [
            (title, {**part, "fields": [name for name in part["fields"] if name != "password"]})
            for title, part in fieldsets
        ]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not change and request.user.is_superuser:
            self.message_user(request, second_factor.describe_code(obj, second_factor.reset(obj)))
