from django.conf import settings
from pydantic import RootModel
from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.parsing import read_json
from api.http.permissions import ManagesApp, ReadsApp
from api.http.views import ApiView
from api.rest.openapi import operation
from games.configuration.documents import get_config, put_config
from games.configuration.shapes import ConfigChanges, ConfigInput, ConfigQuery


class ConfigView(ApiView):
    @operation("get_config", {200: ConfigInput}, permission=ReadsApp, cost=costs.CONFIG)
    def get(self, request: Request) -> Response:
        """Read the app's settings, ladders and scenarios as one document with no secrets."""
        return Response(RootModel(get_config(self.caller.app)))

    @operation(
        "put_config",
        {200: ConfigChanges},
        body=ConfigInput,
        query=ConfigQuery,
        permission=ManagesApp,
        cost=costs.CONFIG,
    )
    def put(self, request: Request) -> Response:
        """Make the app match a document, all of it or none. What the document lacks is deleted."""
        query = self.read_query(ConfigQuery)
        # An empty value counts as left out, but `?dry_run` must never make the changes.
        if not request.query_params.get("dry_run", "false").strip():
            query = query.model_copy(update={"dry_run": True})
        # Django would hold `request.body` to the usual limit. `api.http.bodies` applies this one.
        config = ConfigInput.read(read_json(request.read(settings.KINGDOM_MAX_CONFIG_BYTES)))
        return Response(put_config(self.caller.app, config, query))
