"""How an operation queues for a thread. This runs on the event loop, and refuses nothing."""

from functools import lru_cache
from typing import Any

from graphql import FieldNode, GraphQLError, OperationType, get_operation_ast, parse
from graphql.utilities import value_from_ast_untyped

from api.graphql.schema import CACHED_QUERIES, MAX_TOKENS
from api.graphql.transport.operations import Operation, read_operation
from api.graphql.transport.persisted import UnknownQuery
from api.http.dispatcher import Job, Priority
from games.common.errors import Problem

_parse = lru_cache(CACHED_QUERIES)(parse)


def classify(payload: object) -> Job:
    try:
        return classify_operation(read_operation(payload))
    except (Problem, UnknownQuery, RecursionError):
        return Job(Priority.BULK)


def classify_operation(operation: Operation) -> Job:
    try:
        parsed = get_operation_ast(_parse(operation.query, max_tokens=MAX_TOKENS), operation.name)
    except (GraphQLError, RecursionError):
        return Job(Priority.BULK)
    if parsed is None or parsed.operation is OperationType.QUERY:
        return Job(Priority.BULK)
    if parsed.operation is OperationType.SUBSCRIPTION:
        return Job(Priority.SMALL)
    jobs = [_classify_field(node, operation.variables) for node in parsed.selection_set.selections]
    # Of several mutations, the slowest decides.
    return max(jobs, key=lambda job: (job.calls_out, job.priority))


def _classify_field(node: object, variables: dict[str, Any] | None) -> Job:
    # A fragment could hold any mutation at all.
    if not isinstance(node, FieldNode):
        return Job(Priority.BULK, calls_out=True)
    given = {a.name.value: value_from_ast_untyped(a.value, variables) for a in node.arguments or ()}
    if isinstance(given.get("input"), dict) and given["input"].get("idToken"):
        return Job(Priority.SMALL, calls_out=True)
    if isinstance(game := given.get("gameId"), str):
        return Job(Priority.MOVE, game=game)
    return Job(Priority.BULK if node.name.value == "importRecord" else Priority.SMALL)
