"""Turning any exception into a `Problem`, and a problem into an RFC 9457 answer."""

import json
import logging
from http import HTTPStatus
from typing import Annotated, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.db import InterfaceError, OperationalError
from django.http import HttpResponse
from pydantic import Field
from rest_framework.exceptions import MethodNotAllowed

from api.http.request_ids import request_id
from engine.errors import Refusal, Rule
from games.common.errors import Code, Problem
from games.common.shapes import Output
from games.runtime import database

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
# How long a client is asked to wait after a 503.
RETRY_SECONDS = 1

# Any other code is a broken rule of the game, which is a 422.
STATUSES: dict[str, int] = {
    Code.INVALID_REQUEST: 400,
    Code.UNAUTHENTICATED: 401,
    Code.TOKEN_EXPIRED: 401,
    Code.FORBIDDEN: 403,
    Code.BANNED: 403,
    Code.MUTED: 403,
    Code.NOT_OWNED: 403,
    Code.NOT_FOUND: 404,
    Code.METHOD_NOT_ALLOWED: 405,
    Code.REQUEST_TIMEOUT: 408,
    Code.STALE_VERSION: 409,
    Rule.NOT_YOUR_TURN: 409,
    Rule.GAME_NOT_ACTIVE: 409,
    Rule.GAME_FULL: 409,
    Code.HISTORY_CHANGED: 409,
    Code.GAME_DAMAGED: 409,
    Code.IDENTITY_TAKEN: 409,
    Code.CHALLENGE_NOT_OPEN: 409,
    Code.TOURNAMENT_NOT_OPEN: 409,
    Code.LADDER_NOT_OPEN: 409,
    Code.REPORT_CLOSED: 409,
    Code.CONSENT_NEEDED: 409,
    Code.TOURNAMENT_FULL: 409,
    Code.TOO_FEW_PLAYERS: 409,
    Code.QUOTA_REACHED: 409,
    Code.CURSOR_EXPIRED: 410,
    Code.PRECONDITION_FAILED: 412,
    Code.TOO_LARGE: 413,
    Code.RATE_LIMITED: 429,
    Code.INTERNAL_ERROR: 500,
    Code.UNAVAILABLE: 503,
    Code.OVERLOADED: 503,
}
# Python 3.13 renamed these two.
_TITLES = {413: "Request Entity Too Large", 422: "Unprocessable Entity"}
CODES = sorted({*map(str, Code), *map(str, Rule)})


class FieldError(Output):
    """A field at fault."""

    pointer: str
    """A JSON pointer into the body, or to a query or path parameter by its name."""
    detail: str
    """What is wrong with it."""


class ProblemDetails(Output):
    """An error, as RFC 9457 has it."""

    type: str
    """Always `about:blank`; `code` tells errors apart."""
    title: str
    """The phrase of the HTTP status."""
    status: int
    """The HTTP status."""
    code: Annotated[str, Field(json_schema_extra={"x-extensible-enum": [*CODES]})]
    """A stable name for the cause."""
    detail: str
    """What went wrong and what to do, in English."""
    params: dict[str, Any]
    """The facts in `detail`, from which a client can word its own message."""
    errors: list[FieldError]
    """The fields at fault."""
    request_id: str
    """Finds this request in the server's logs."""
    version: Annotated[int | None, Field(exclude_if=lambda version: version is None)] = None
    """With `stale_version`, the game's current version."""


def to_problem(error: BaseException) -> Problem:
    """What the caller is told. The text of an unexpected error goes to the log alone."""
    match error:
        case Problem():
            return error
        case Refusal():
            return Problem.from_refusal(error)
        case RequestDataTooBig():
            return refuse_size(settings.KINGDOM_MAX_BODY_BYTES)
        case TooManyFieldsSent():
            return Problem(Code.INVALID_REQUEST, "The query string has too many parameters.")
        case MethodNotAllowed():
            return Problem(Code.METHOD_NOT_ALLOWED, "This route takes only the methods in `Allow`.")
        case OperationalError() | InterfaceError():
            logger.warning("The database is unavailable: %r", error)
            return refuse_as_unavailable(database.note_failure(error))
    logger.error("Request %s failed", request_id.get(), exc_info=error)
    return internal_error()


def internal_error() -> Problem:
    return Problem(Code.INTERNAL_ERROR, "The server failed. Its operator can look up `request_id`.")


def refuse_as_unavailable(cause: str) -> Problem:
    return Problem(Code.UNAVAILABLE, f"{database.FAILURES[cause]}; try again shortly.", cause=cause)


def refuse_size(limit: int) -> Problem:
    return Problem(Code.TOO_LARGE, f"The body is larger than {limit} bytes.", limit=limit)


def describe(problem: Problem) -> dict[str, Any]:
    status = STATUSES.get(problem.code, 422)
    version = problem.params.get("version") if problem.code is Code.STALE_VERSION else None
    return ProblemDetails(
        type="about:blank",
        title=_TITLES.get(status) or HTTPStatus(status).phrase,
        status=status,
        code=str(problem.code),
        detail=problem.detail,
        params=problem.params,
        errors=[FieldError(pointer=pointer, detail=detail) for pointer, detail in problem.faults],
        request_id=request_id.get(),
        version=version if isinstance(version, int) else None,
    ).model_dump()


def describe_for_graphql(problem: Problem) -> dict[str, Any]:
    details = describe(problem)
    names = ("code", "params", "errors", "request_id", "version")
    return {"message": problem.detail, "extensions": {n: details[n] for n in names if n in details}}


def answer(problem: Problem) -> HttpResponse:
    body = describe(problem)
    return HttpResponse(json.dumps(body), MEDIA_TYPE, body["status"], headers=list_headers(problem))


def list_headers(problem: Problem) -> dict[str, str]:
    if problem.code is Code.RATE_LIMITED:
        return {"Retry-After": str(problem.params["retry_after"])}
    if problem.code in (Code.UNAVAILABLE, Code.OVERLOADED):
        return {"Retry-After": str(RETRY_SECONDS)}
    if problem.code is Code.REQUEST_TIMEOUT:
        return {"Connection": "close"}
    return {"WWW-Authenticate": "Bearer"} if STATUSES.get(problem.code) == 401 else {}
