"""GraphQL errors with the same codes as REST's, and no internal text."""

from graphql import GraphQLError
from strawberry.pydantic import InputValidationError

from api.http import errors
from games.common.errors import Code, Fault, Problem
from games.common.shapes import MAX_FAULTS, point_at


def rewrite(error: GraphQLError) -> None:
    """Give an error its code and a message that is fit for the caller."""
    formatted = errors.describe_for_graphql(_find_problem(error))
    error.message, error.extensions = formatted["message"], formatted["extensions"]


def _find_problem(error: GraphQLError) -> Problem:
    cause: BaseException | None = error
    while isinstance(cause, GraphQLError):
        if isinstance(cause, InputValidationError):
            faults = [Fault(point_at(fault.location), fault.message) for fault in cause.errors]
            return Problem.from_faults(faults[:MAX_FAULTS])
        cause = cause.original_error
    if isinstance(cause, RecursionError):
        return Problem(Code.INVALID_REQUEST, "The query is nested too deeply.")
    if error.path is None and not isinstance(cause, Problem) and (cause is None or error.nodes):
        # The error was found before anything ran, so it is a mistake in the query or its variables.
        return Problem(Code.INVALID_REQUEST, error.message.encode(errors="replace").decode()[:500])
    return errors.to_problem(cause or error)
