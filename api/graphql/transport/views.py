import json
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.template.loader import render_to_string
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from strawberry.http import process_result

from api.graphql.core.context import Context
from api.graphql.transport.classifying import classify
from api.graphql.transport.operations import execute, read_operation
from api.graphql.transport.persisted import UnknownQuery
from api.http import errors
from api.http.kinds import Classified
from api.http.parsing import check_json, peek_json, read_json
from api.http.views import ApiView
from games.common.errors import Code, Problem

JSON = "application/json"
RESPONSE_JSON = "application/graphql-response+json"
# In a GET, these parameters hold JSON.
_JSON_PARAMS = {"variables", "extensions"}


@extend_schema(exclude=True)
class GraphQLView(ApiView):
    """Uses REST's authentication, limits and JSON parser, which Strawberry's view would skip."""

    authentication_classes = ()

    @classmethod
    def classify_post(
        cls, environ: Mapping[str, Any], kwargs: Mapping[str, str], body: bytes
    ) -> Classified:
        return classify(peek_json(body), len(body))

    def get(self, request: Request) -> HttpResponse:
        is_operation = request.query_params.keys() & {"query", "extensions"}
        if is_operation and "text/html" not in request.headers.get("Accept", ""):
            context, params = Context.admit(self.sender), request.query_params.dict()
            nested = {name: read_json(params[name]) for name in _JSON_PARAMS & params.keys()}
            check_json(params)
            return self._run(params | nested, context, may_mutate=False)
        return HttpResponse(render_to_string("explorer.html", {"app": settings.KINGDOM_PLAY_APP}))

    def post(self, request: Request) -> HttpResponse:
        context = Context.admit(self.sender, self.find_move)
        if not request.content_type.lower().startswith(JSON):
            raise Problem(Code.INVALID_REQUEST, f"Send the header `Content-Type: {JSON}`.")
        return self._run(read_json(request.body), context, may_mutate=True)

    def _run(self, payload: object, context: Context, *, may_mutate: bool) -> HttpResponse:
        try:
            result = execute(read_operation(payload), context, may_mutate=may_mutate)
        except UnknownQuery:
            return self._answer({"errors": [UnknownQuery.formatted]})
        if result is None:
            detail = "A subscription needs a WebSocket that speaks graphql-transport-ws."
            raise Problem(Code.INVALID_REQUEST, detail, pointer="/query")
        body = process_result(result)
        # An error with no path arose before anything ran. The request is then at fault as a whole.
        if result.data is None and all(error.path is None for error in result.errors or ()):
            del body["data"]
            return self._answer(body, 400 if self._media_type == RESPONSE_JSON else 200)
        return self._answer(body)

    def refuse(self, problem: Problem) -> HttpResponse:
        body = {"errors": [errors.describe_for_graphql(problem)]}
        return self._answer(body, errors.STATUSES[problem.code], errors.list_headers(problem))

    @property
    def _media_type(self) -> str:
        if RESPONSE_JSON not in self.request.META.get("HTTP_ACCEPT", ""):
            return JSON
        return self.request.get_preferred_type([RESPONSE_JSON, JSON]) or JSON

    def _answer(
        self, body: object, status: int = 200, headers: dict[str, str] | None = None
    ) -> HttpResponse:
        media_type = self._media_type
        content_type = media_type if media_type == JSON else f"{media_type}; charset=utf-8"
        return HttpResponse(json.dumps(body), content_type, status, headers=headers)
