from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import ManagesApp, ReadsApp
from api.http.replies import EVENT_STREAM, StreamResponse
from api.http.views import ApiView, LinkableView
from api.rest.openapi import operation
from games.common.paging import Page, PageQuery
from games.events import shapes, webhooks
from games.events.feed import NOW, OLDEST, list_events
from games.events.webhooks import get_webhook, list_deliveries, list_webhooks
from games.streams.events import EventFeed

LAST_EVENT_ID = OpenApiParameter(
    "Last-Event-ID", str, "header", description="Resume after this cursor. It overrides `after`."
)
STREAM = OpenApiResponse(str, "Each event's id is a cursor, and its data a FeedEvent.")


class EventsView(ApiView):
    @operation("list_events", {200: shapes.EventPage}, query=shapes.EventsQuery)
    def get(self, request: Request) -> Response:
        """List the app's events of the last 30 days, or a player's own, oldest first."""
        return Response(list_events(self.caller, self.read_query(shapes.EventsQuery)).to_page())


class EventStreamView(LinkableView):
    @operation(
        "stream_events",
        {(200, EVENT_STREAM): STREAM},
        query=shapes.EventStreamQuery,
        parameters=[LAST_EVENT_ID],
    )
    def get(self, request: Request) -> HttpResponse:
        """Follow the same events as Server-Sent Events. Heartbeats are comments."""
        query = self.read_query(shapes.EventStreamQuery)
        after = request.headers.get("Last-Event-ID") or query.after
        feed = EventFeed(self.caller, after)
        needs_id = after == NOW or "link" in request.query_params
        return StreamResponse(feed, (feed.cursor or OLDEST) if needs_id else None)


class WebhooksView(ApiView):
    @operation("list_webhooks", {200: Page[shapes.Webhook]}, query=PageQuery, permission=ReadsApp)
    def get(self, request: Request) -> Response:
        """List the app's endpoints, newest first."""
        return Response(list_webhooks(self.caller, self.read_query(PageQuery)).to_page())

    @operation(
        "create_webhook",
        {201: shapes.WebhookWithSecret},
        body=shapes.WebhookInput,
        permission=ManagesApp,
    )
    def post(self, request: Request) -> Response:
        """Add an endpoint. Its secret is shown only this once."""
        return Response(
            webhooks.create_webhook(self.caller, self.read_body(shapes.WebhookInput)), 201
        )


class WebhookView(ApiView):
    @operation("get_webhook", {200: shapes.Webhook}, permission=ReadsApp)
    def get(self, request: Request, webhook_id: str) -> Response:
        """Read an endpoint."""
        return Response(get_webhook(self.caller, webhook_id))

    @operation(
        "change_webhook", {200: shapes.Webhook}, body=shapes.WebhookChanges, permission=ManagesApp
    )
    def patch(self, request: Request, webhook_id: str) -> Response:
        """Change, disable or enable an endpoint."""
        changes = self.read_body(shapes.WebhookChanges)
        return Response(webhooks.change_webhook(self.caller, webhook_id, changes))

    @operation("delete_webhook", {204: None}, permission=ManagesApp)
    def delete(self, request: Request, webhook_id: str) -> Response:
        """Delete an endpoint and its deliveries."""
        webhooks.delete_webhook(self.caller, webhook_id)
        return Response(status=204)


class RotateView(ApiView):
    @operation(
        "rotate_webhook_secret",
        {200: shapes.WebhookWithSecret},
        body=shapes.RotationInput,
        permission=ManagesApp,
    )
    def post(self, request: Request, webhook_id: str) -> Response:
        """Make a new secret. For a while, deliveries are signed with the old one too."""
        rotation = self.read_body(shapes.RotationInput)
        return Response(webhooks.rotate_secret(self.caller, webhook_id, rotation))


class TestView(ApiView):
    @operation("test_webhook", {202: shapes.Delivery}, permission=ManagesApp)
    def post(self, request: Request, webhook_id: str) -> Response:
        """Send an event of the type `webhook.test`."""
        self.read_nothing()
        return Response(webhooks.send_test(self.caller, webhook_id), 202)


class DeliveriesView(ApiView):
    @operation(
        "list_deliveries",
        {200: Page[shapes.Delivery]},
        query=shapes.DeliveriesQuery,
        permission=ReadsApp,
    )
    def get(self, request: Request, webhook_id: str) -> Response:
        """List an endpoint's deliveries, newest first."""
        query = self.read_query(shapes.DeliveriesQuery)
        return Response(list_deliveries(self.caller, webhook_id, query).to_page())


class RedeliverOneView(ApiView):
    @operation("redeliver", {202: shapes.Delivery}, permission=ManagesApp)
    def post(self, request: Request, webhook_id: str, delivery_id: str) -> Response:
        """Send one delivery again, under the same id."""
        self.read_nothing()
        return Response(webhooks.redeliver_one(self.caller, webhook_id, delivery_id), 202)


class RedeliverSinceView(ApiView):
    @operation(
        "redeliver_since",
        {202: shapes.Redelivery},
        body=shapes.RedeliveryInput,
        permission=ManagesApp,
    )
    def post(self, request: Request, webhook_id: str) -> Response:
        """Send every delivery since a time again, under the same ids."""
        requested = self.read_body(shapes.RedeliveryInput)
        return Response(webhooks.redeliver_since(self.caller, webhook_id, requested), 202)
