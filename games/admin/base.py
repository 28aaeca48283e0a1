"""What every page of the admin shares: quick lists, links and small tables."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from games.admin.refusals import RefusableAdmin
from games.admin.wording import tell_time
from games.models import Player
from games.operations.history import name_player
from games.operations.search import SHORT_ID

# Django's classes are generic only to the type checker.
if TYPE_CHECKING:
    TabularInline = admin.TabularInline[Any, Any]
    AnyPaginator = Paginator[Any]
else:
    TabularInline, AnyPaginator = admin.TabularInline, Paginator

MAX_COUNTED = 10_000


class CappedPaginator(AnyPaginator):
    """Counts only so many rows, since counting them all is what makes a large list slow."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[:MAX_COUNTED].count())


class ReadOnly:
    """For rows that only a subject's own functions may write. A form would bypass the journal."""

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class OperatorAdmin(RefusableAdmin):
    change_form_template = "admin/with_operations.html"
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ("-pk",)
    list_per_page = 50

    def describe(self, row: Any) -> str:
        """What a confirmation calls the row, so that nobody takes it for another."""
        return f"{self.opts.verbose_name} {row}".capitalize()

    def reload(self, request: HttpRequest, row: Any) -> Any:
        """The row as it is now, for an operation whose transaction has just begun."""
        return self.get_queryset(request).get(pk=row.pk)

    def has_operate_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(f"games.change_{self.opts.model_name}")

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["operations"] = [
            (name, title)
            for name, title in self.get_action_choices(request, default_choices=[])
            if context["original"] and getattr(self, name).suits(context["original"])
        ]
        return super().render_change_form(request, context, *args, **kwargs)


class PlayerFilter(admin.SimpleListFilter):
    """By the player's key, since another app may have a player with the same id."""

    title = "player"
    parameter_name = "player"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        if (key := self.value()) is None:
            return []
        player = Player.objects.filter(pk=self.read_key()).first()
        return [(key, f"{name_player(player)} in {player.app}" if player else "nobody")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(player=self.read_key())

    def read_key(self) -> int:
        key = self.value() or ""
        return int(key[:18]) if key.isascii() and key.isdigit() else 0


def tabulate(heads: Iterable[str], rows: Iterable[Iterable[object]]) -> SafeString:
    """A table to show as a read-only field. Each cell is escaped unless it is marked safe."""

    def join(cell: str, values: Iterable[object]) -> SafeString:
        return format_html_join("", cell, ((_show(value),) for value in values))

    body = format_html_join("", "<tr>{}</tr>", ((join("<td><bdi>{}</bdi></td>", r),) for r in rows))
    table = format_html("<table><tr>{}</tr>{}</table>", join("<th>{}</th>", heads), body)
    return table if body else SafeString("None")


def list_lines(lines: Iterable[object]) -> SafeString:
    return format_html_join("", "<bdi>{}</bdi><br>", ((line,) for line in lines)) or SafeString(
        "None"
    )


def link_to_player(player: Player) -> SafeString:
    return link_to(player, name_player(player))


def link_to(row: Model, text: object = None) -> SafeString:
    url = reverse(f"admin:games_{row._meta.model_name}_change", args=[row.pk])
    return format_html('<a href="{}">{}</a>', url, row if text is None else text)


def link_to_list(model: type[Model], text: str, **query: object) -> SafeString:
    url = reverse(f"admin:games_{model._meta.model_name}_changelist", query=query)
    return format_html('<a href="{}">{}</a>', url, text)


def shorten_id(public_id: UUID) -> SafeString:
    """Its first digits, which a search finds too."""
    return format_html('<code title="{}">{}</code>', public_id, str(public_id)[:SHORT_ID])


def _show(value: object) -> object:
    if isinstance(value, Player):
        return link_to_player(value)
    if isinstance(value, datetime):
        return tell_time(value)
    return "yes" if value is True else "" if value is None or value is False else value
