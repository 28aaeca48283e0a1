"""Reading and running a query or mutation, for HTTP and WebSocket alike."""

from typing import Annotated, Any

from pydantic import Field
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError
from strawberry.types import ExecutionResult
from strawberry.types.graphql import OperationType

from api.graphql.core.context import Context
from api.graphql.core.cost import COST_OF_A_REQUEST
from api.graphql.core.stack import with_roomy_stack
from api.graphql.schema import schema
from api.graphql.transport.persisted import PersistedQuery
from api.http import limits
from games.accounts.callers import Caller
from games.common.errors import Code, Fault, Problem
from games.common.shapes import Input

# The parser's cache keeps whole queries. Bulky values belong in variables.
MAX_QUERY_LENGTH = 32 * 1024


class Extensions(Input):
    model_config = {"extra": "ignore"}

    persisted: Annotated[PersistedQuery | None, Field(alias="persistedQuery")] = None


class Operation(Input):
    model_config = {"extra": "ignore"}

    query: Annotated[str, Field(max_length=MAX_QUERY_LENGTH)] = ""
    variables: dict[str, Any] | None = None
    name: Annotated[str | None, Field(alias="operationName")] = None
    extensions: Extensions | None = None


def read_operation(payload: object) -> Operation:
    """Raises `UnknownQuery` for a persisted query whose text this process lacks."""
    operation = Operation.read(payload)
    if persisted := operation.extensions and operation.extensions.persisted:
        return operation.model_copy(update={"query": persisted.resolve(operation.query)})
    if not operation.query:
        raise Problem.from_faults([Fault("/query", "This field is required.")])
    return operation


def execute(
    operation: Operation, context: Context, *, may_mutate: bool = True
) -> ExecutionResult | None:
    """The result, or None for a subscription, which only the event loop can run."""
    context.operation_name = operation.name
    allowed = {OperationType.QUERY, OperationType.MUTATION} if may_mutate else {OperationType.QUERY}
    try:
        return with_roomy_stack(
            lambda: schema.execute_sync(
                operation.query,
                operation.variables,
                context,
                operation_name=operation.name,
                allowed_operation_types=allowed,
            )
        )
    except InvalidOperationTypeError as error:
        if error.operation_type is OperationType.MUTATION:
            raise Problem(Code.METHOD_NOT_ALLOWED, "Send mutations with POST.") from None
        return None
    except CannotGetOperationTypeError:
        detail = "`operationName` must name one of the query's operations."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/operationName") from None
    finally:
        if isinstance(context.identity, Caller):
            limits.charge_cost(context.identity, context.cost // COST_OF_A_REQUEST)
