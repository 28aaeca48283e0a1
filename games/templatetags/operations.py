from typing import Any

from django import template
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model

from games.models import Report
from games.operations.history import read_entry
from games.operations.overview import select_open_reports, take_overview
from games.operations.search import search
from games.runtime.heartbeats import read_heartbeats

register = template.Library()
register.simple_tag(take_overview)
register.simple_tag(read_heartbeats)
register.simple_tag(select_open_reports)
register.filter(read_entry)


@register.filter
def find_row(entry: LogEntry) -> Model | None:
    """What an entry of the history is about, unless that has been deleted."""
    try:
        return entry.get_edited_object()
    except ObjectDoesNotExist:
        return None


@register.simple_tag
def find_next_report(report: Report) -> Report | None:
    """After the newest, the queue begins again with any that was passed over."""
    others = select_open_reports().exclude(pk=report.pk)
    return others.filter(pk__gt=report.pk).first() or others.first()


@register.simple_tag
def find_anything(user: User, term: str) -> list[tuple[Any, list[Any]]]:
    """The rows for this term that the user may view, by their model's options."""
    found = []
    for rows in search(term):
        options = rows.model._meta
        if any(user.has_perm(f"games.{verb}_{options.model_name}") for verb in ("view", "change")):
            found += [(options, list(rows))] if rows else []
    return found
