"""The admin's site, which asks for a second factor after the password."""

from functools import partial, wraps
from typing import Any

from django.conf import settings
from django.contrib import admin, auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import SimpleTemplateResponse, TemplateResponse
from django.urls import path
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django_otp import user_has_device

from games.operators import second_factor
from games.operators.links import remove_dead_links
from games.operators.sections import arrange


class OperatorSite(admin.AdminSite):
    site_header = site_title = "Kingdom"
    index_title = "Operations"
    index_template = "admin/overview.html"
    # Lists and the replay need the width.
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        user: Any = request.user
        return super().has_permission(request) and (
            user.is_verified() or not (settings.PRODUCTION or user_has_device(user))
        )

    @method_decorator(never_cache)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not super().has_permission(request) or self.has_permission(request):
            return super().login(request, extra_context)
        if "log_out" in request.POST:
            auth.logout(request)
            return redirect("admin:login")
        if user_has_device(request.user):
            return second_factor.ask_for_code(request)
        return second_factor.enrol(request)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def show(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            page = view(request, *args, **kwargs)
            if isinstance(page, SimpleTemplateResponse):
                page.add_post_render_callback(partial(remove_dead_links, self, request))
            return page

        return super().admin_view(show, cacheable)

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        return super().index(request, {"sections": arrange(self.get_app_list(request))})

    def get_urls(self) -> list[Any]:
        enrol = self.admin_view(second_factor.enrol)
        return [path("second_factor/", enrol, name="second_factor"), *super().get_urls()]
