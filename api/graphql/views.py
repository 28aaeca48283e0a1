from typing import Annotated, Any

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from strawberry.http import process_result
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError
from strawberry.types.graphql import OperationType

from api import errors
from api.graphql.context import Context
from api.graphql.errors import format_problem
from api.graphql.schema import schema
from api.views import ApiView
from games.access import Caller
from games.errors import Code, Problem
from games.shapes.base import Input

# The parser's cache keeps whole queries. Bulky values belong in variables.
MAX_QUERY_LENGTH = 32 * 1024


class Operation(Input):
    query: Annotated[str, Field(min_length=1, max_length=MAX_QUERY_LENGTH)]
    variables: dict[str, Any] | None = None
    name: Annotated[str | None, Field(alias="operationName")] = None
    extensions: dict[str, Any] | None = None


@extend_schema(exclude=True)
class GraphQLView(ApiView):
    """Shares REST's authentication and JSON reader, which Strawberry's own view would go round."""

    def perform_authentication(self, request: Request) -> None:
        self.identity: Caller | Problem
        try:
            super().perform_authentication(request)
            self.identity = self.caller
        except Problem as problem:
            self.identity = problem

    def post(self, request: Request) -> Response:
        operation = self.read_body(Operation)
        try:
            result = schema.execute_sync(
                operation.query,
                operation.variables,
                Context(self.identity),
                operation_name=operation.name,
                allowed_operation_types={OperationType.QUERY, OperationType.MUTATION},
            )
        except CannotGetOperationTypeError:
            detail = "`operationName` must name an operation in the query."
            raise Problem(Code.INVALID_REQUEST, detail, pointer="/operationName") from None
        except InvalidOperationTypeError:
            detail = "A subscription needs a WebSocket that speaks graphql-transport-ws."
            raise Problem(Code.INVALID_REQUEST, detail, pointer="/query") from None
        return Response(process_result(result))

    def handle_exception(self, exc: Exception) -> Response:
        problem = errors.to_problem(exc)
        return Response({"errors": [format_problem(problem)]}, errors.STATUSES[problem.code])
