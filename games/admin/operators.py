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
    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not change and request.user.is_superuser:
            self.message_user(request, second_factor.describe_code(obj, second_factor.reset(obj)))
