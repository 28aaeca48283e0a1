"""No page links to one that its reader may not open.

Django links a row to its related rows whoever is reading, and so do our own tables. So the rule is
applied to the finished page, in which all of the users' text is escaped.
"""

import re

from django.apps import apps
from django.contrib.admin import AdminSite
from django.http import HttpRequest
from django.template.response import SimpleTemplateResponse
from django.urls import reverse

_LINK = re.compile(r'<a\b[^>]* href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)


def remove_dead_links(site: AdminSite, request: HttpRequest, page: SimpleTemplateResponse) -> None:
    """Their text stays."""
    closed = tuple(
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for model in filter(site.is_registered, apps.get_models())
        if not site.get_model_admin(model).has_view_or_change_permission(request)
    )
    page.content = _LINK.sub(lambda link: link[2 if link[1].startswith(closed) else 0], page.text)
