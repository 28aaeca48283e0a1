from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin
from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Concat, Left, StrIndex
from django.http import HttpRequest
from django.utils import timezone

from games.admin.base import OperatorAdmin, ReadOnly, link_to, link_to_list, shorten_id
from games.admin.operations import operation, skip_if
from games.admin.wording import tell_time
from games.common.enums import DeliveryStatus
from games.events import webhooks
from games.models import Delivery, Webhook
from games.operations.search import match_id


@admin.register(Webhook)
class WebhookAdmin(ReadOnly, OperatorAdmin):
    list_display = ("endpoint", "app", "host", "failing_since", "last_error", "disabled_reason")
    list_filter = (("failing_since", admin.EmptyFieldListFilter),)
    list_select_related = ("app",)
    actions = ("enable_and_redeliver",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        failed = Delivery.objects.filter(webhook=OuterRef("pk"), attempts__gt=0).exclude(
            last_error=""
        )
        # Look for an error only while the endpoint is failing. For a healthy endpoint, the search
        # would read all of its deliveries.
        is_failing = Q(failing_since__isnull=False) | ~Q(disabled_reason="")
        newest = Subquery(failed.order_by("-pk").values(error=_select_error(request))[:1])
        return Webhook.objects.filter(deleted_at=None).annotate(
            error=Case(When(is_failing, newest))
        )

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[Any, bool]:
        by_id = queryset.filter(match_id("public_id", search_term))
        if by_id.exists():
            return by_id, False
        return super().get_search_results(request, queryset, search_term)

    def describe(self, webhook: Webhook) -> str:
        return f"The endpoint {_name_host(webhook)} of the app {webhook.app}"

    def endpoint(self, webhook: Webhook) -> str:
        return shorten_id(webhook.public_id)

    def last_error(self, webhook: Any) -> str | None:
        return webhook.error or None

    # A URL's path and query often hold a token, so they are for those who may change the webhook.
    def get_fields(self, request: HttpRequest, obj: object = None) -> tuple[str, ...]:
        url = ("url",) if self.has_operate_permission(request) else ()
        return ("public_id", *self.list_display[1:], *url, "events", "created_at", "its_deliveries")

    def get_search_fields(self, request: HttpRequest) -> tuple[str, ...]:
        return ("app__slug", "url") if self.has_operate_permission(request) else ("app__slug",)

    def host(self, webhook: Webhook) -> str:
        return _name_host(webhook)

    def its_deliveries(self, webhook: Webhook) -> str:
        return link_to_list(Delivery, "List them", q=webhook.public_id)

    @operation("Enable and redeliver", "Every delivery that has not arrived is sent again now.")
    def enable_and_redeliver(self, webhook: Webhook) -> str | None:
        missed = webhook.deliveries.exclude(status=DeliveryStatus.DELIVERED)
        skip_if(
            not (webhook.disabled_reason or missed.exists()), "It is enabled, and all has arrived."
        )
        webhooks.enable(webhook)
        webhooks.redeliver_many(webhook, None, failed_only=True)
        return _tell_of_pause(webhook)


@admin.register(Delivery)
class DeliveryAdmin(ReadOnly, OperatorAdmin):
    list_display = ("type", "status", "error", "attempts", "endpoint", "created_at")
    fields = ("public_id", *list_display, "last_status", "next_attempt", "game", "version")
    list_filter = ("status",)
    list_select_related = ("webhook__app",)
    search_fields = ("public_id",)
    search_help_text = "The id of a delivery or of an endpoint."
    actions = ("redeliver",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return Delivery.objects.annotate(shown_error=_select_error(request))

    def next_attempt(self, delivery: Delivery) -> str:
        return tell_time(delivery.next_attempt_at) if delivery.next_attempt_at else "-"

    @admin.display(description="last error")
    def error(self, delivery: Any) -> str | None:
        return delivery.shown_error or None

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[Any, bool]:
        if not search_term:
            return queryset, False
        endpoint = Webhook.objects.filter(match_id("public_id", search_term)).first()
        found = (
            queryset.filter(webhook=endpoint)
            if endpoint
            else queryset.filter(match_id("public_id", search_term))
        )
        return found, False

    def describe(self, delivery: Delivery) -> str:
        webhook = delivery.webhook
        return (
            f"The delivery of {delivery.type} to {_name_host(webhook)}, for the app {webhook.app}"
        )

    def endpoint(self, delivery: Delivery) -> str:
        return link_to(delivery.webhook, f"{delivery.webhook.app}: {_name_host(delivery.webhook)}")

    @operation("Redeliver", "It is sent again now, under the same id.")
    def redeliver(self, delivery: Delivery) -> str | None:
        webhooks.redeliver(delivery.webhook, Delivery.objects.filter(pk=delivery.pk))
        return _tell_of_pause(delivery.webhook)


def _tell_of_pause(webhook: Webhook) -> str | None:
    if webhook.due_at is None or webhook.due_at <= timezone.now():
        return None
    return f"The endpoint is busy, so this will be sent on {tell_time(webhook.due_at)}."


def _select_error(request: HttpRequest) -> Any:
    """Select the last error, cut off at its first colon unless the user may see the URL.

    The rest quotes a library or the receiver, and either of them may quote the URL.
    """
    if request.user.has_perm("games.change_webhook"):
        return F("last_error")
    ended = Concat("last_error", Value(":"), output_field=TextField())
    return Left("last_error", StrIndex(ended, Value(":")) - 1)


def _name_host(webhook: Webhook) -> str:
    url = urlsplit(webhook.url)
    return f"{url.scheme}://{url.netloc.rpartition('@')[2]}/…"
