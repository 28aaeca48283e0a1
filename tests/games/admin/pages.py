"""Reading the admin's pages as a person does."""

import html
import re

from django.contrib.auth.models import Group, User
from django.test import Client
from django.utils.html import strip_tags

from tests.games.admin.test_operations import find_url


def read_text(markup):
    return " ".join(html.unescape(strip_tags(markup.replace("<", " <"))).split())


def read_messages(page):
    return " ".join(map(str, page.context["messages"]))


def open_row(client, row, view="change"):
    return client.get(find_url(type(row), view, row.pk))


def read_fields(page):
    """The text of each read-only field, by the field's name."""
    rows = re.findall(
        r'field-(\w+)">.*?</label>(.*?)(?=<div class="form-row|</fieldset)', page.text, re.S
    )
    return {name: read_text(value) for name, value in rows}


def log_in(*groups, permissions=()):
    user = User.objects.create_user(f"operator{User.objects.count()}", is_staff=True)
    user.groups.set(Group.objects.filter(name__in=groups))
    user.user_permissions.set(permissions)
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client
