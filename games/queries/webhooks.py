from games import access, present
from games.access import Caller
from games.queries.paging import slice_by_pk
from games.shapes.pages import PageQuery, Slice
from games.shapes.webhooks import DeliveriesQuery, Delivery, Webhook


def list_webhooks(caller: Caller, query: PageQuery) -> Slice[Webhook]:
    access.require_app(caller, "manage webhooks")
    return slice_by_pk(caller.app.webhooks.filter(deleted_at=None), query, present.webhook)


def get_webhook(caller: Caller, webhook_id: str) -> Webhook:
    return present.webhook(access.find_webhook(caller, webhook_id))


def list_deliveries(caller: Caller, webhook_id: str, query: DeliveriesQuery) -> Slice[Delivery]:
    deliveries = access.find_webhook(caller, webhook_id).deliveries.select_related("game")
    if query.status:
        deliveries = deliveries.filter(status=query.status)
    return slice_by_pk(deliveries, query, present.delivery)
