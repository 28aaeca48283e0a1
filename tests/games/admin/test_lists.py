"""A list takes only the filters and orderings that it declares. Any other is an oracle."""

import pytest
from django.apps import apps
from django.contrib import admin
from django.urls import reverse

from games.models import Total, Webhook
from tests.support.client import ok

# The page of the insights is no list, and has no filters.
REGISTERED = [m for m in apps.get_models() if admin.site.is_registered(m) and m is not Total]
each_model = pytest.mark.parametrize("model", REGISTERED, ids=lambda model: model._meta.label)
URL = "https://hooks.test/path-sesame?key=query-sesame"


def find_list(model):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")


def list_lookups(model):
    for field in model._meta.get_fields():
        yield from (f"{field.name}__{lookup}" for lookup in ("regex", "startswith", "in"))
        if field.related_model:
            yield f"{field.name}__pk__lte"


@each_model
def test_no_field_can_be_guessed_at_from_the_address_bar(admin_client, model):
    assert admin_client.get(find_list(model)).status_code == 200

    statuses = {
        lookup: admin_client.get(find_list(model), {lookup: "1"}).status_code
        for lookup in list_lookups(model)
    }

    # A declared date filter takes any lookup on its own field, which the list shows anyway.
    declared = admin.site.get_model_admin(model).list_filter
    assert [k for k, s in statuses.items() if s != 400 and k.split("__")[0] not in declared] == []


@pytest.mark.parametrize(
    "query", ["game/?setup__cards__1=desert", "game/?invite_code=A", "webhook/?url=https://a.test"]
)
def test_nor_can_a_part_or_the_whole_of_one(support, query):
    assert support.get(f"/admin/games/{query}").status_code == 400


@each_model
def test_a_list_is_sorted_only_by_the_columns_that_it_offers(admin_client, model):
    listing = admin_client.get(find_list(model)).context["cl"]

    for index, column in enumerate(listing.list_display):
        rows = admin_client.get(find_list(model), {"o": index}).context["cl"].queryset
        assert column in listing.sortable_by or column not in rows.query.order_by


def test_support_sees_a_webhooks_host_and_cannot_search_the_rest(support, admin_user, backend):
    ok(backend.post("/webhooks", json={"url": URL}), 201)
    page = reverse("admin:games_webhook_change", args=[Webhook.objects.get().pk])

    def count_found(term):
        return support.get(find_list(Webhook), {"q": term}).context["cl"].result_count

    for url in (find_list(Webhook), page):
        text = support.get(url).text
        assert ("https://hooks.test/…" in text, "sesame" in text) == (True, False)
    assert count_found("path-ses") == 0
    support.force_login(admin_user, "django.contrib.auth.backends.ModelBackend")
    assert (URL in support.get(page).text, count_found("path-ses")) == (True, 1)
