from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.openapi import operation
from api.views import ApiView
from games.queries.apps import get_settings
from games.shapes.apps import AppSettings, AppSettingsInput
from games.usecases.apps import change_settings


class AppView(ApiView):
    @operation("get_app", {200: AppSettings})
    def get(self, request: Request) -> Response:
        """Read the app's settings."""
        return Response(get_settings(self.caller))

    @operation("change_app", {200: AppSettings}, body=AppSettingsInput)
    def patch(self, request: Request) -> Response:
        """Allow guests, pause the clocks, or set the web sites whose pages may call the API."""
        change_settings(self.caller, self.read_body(AppSettingsInput))
        return Response(get_settings(self.caller))
