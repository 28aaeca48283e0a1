from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language_from_request
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from strawberry.http import process_result

from api import errors
from api.graphql.context import Context
from api.graphql.errors import format_problem
from api.graphql.operations import Operation, execute
from api.views import ApiView
from games.errors import Code, Problem


@extend_schema(exclude=True)
class GraphQLView(ApiView):
    """Shares REST's gate and JSON reader, which Strawberry's own view would go round."""

    authentication_classes = ()

    def get(self, request: Request) -> HttpResponse:
        if "query" in request.query_params and "text/html" not in request.headers.get("Accept", ""):
            raise Problem(Code.METHOD_NOT_ALLOWED, "Send queries with POST.")
        return render(request._request, "explorer.html")

    def post(self, request: Request) -> Response:
        context = Context.admit(self.visit)
        context.language = get_language_from_request(request)
        result = execute(self.read_body(Operation), context)
        if result is None:
            detail = "A subscription needs a WebSocket that speaks graphql-transport-ws."
            raise Problem(Code.INVALID_REQUEST, detail, pointer="/query")
        return Response(process_result(result))

    def refuse(self, problem: Problem) -> Response:
        body = {"errors": [format_problem(problem)]}
        return Response(body, errors.STATUSES[problem.code], headers=errors.list_headers(problem))
