"""How an operation queues for a thread. This runs on the event loop, and refuses nothing."""

from functools import lru_cache, partial
from typing import Any

from graphql import FieldNode, GraphQLError, OperationType, get_operation_ast, parse
from graphql.utilities import value_from_ast_untyped

from api.graphql.schema import CACHED_QUERIES, MAX_TOKENS
from api.graphql.transport.operations import Operation, read_operation
from api.graphql.transport.persisted import UnknownQuery
from api.http.dispatcher import Job, Priority
from games.common.errors import Problem

_BULK_MUTATIONS = ("importRecord", "uploadGame", "retryGame", "putScenario")
_parse = lru_cache(CACHED_QUERIES)(partial(parse, no_location=True, max_tokens=MAX_TOKENS))


def classify(payload: object) -> Job:
    try:
        return _classify_operation(read_operation(payload))
    except (Problem, UnknownQuery, GraphQLError, RecursionError):
        return Job(Priority.BULK)


def _classify_operation(operation: Operation) -> Job:
    parsed = get_operation_ast(_parse(operation.query), operation.name)
    if parsed is None or parsed.operation is OperationType.QUERY:
        return Job(Priority.BULK)
    if parsed.operation is OperationType.SUBSCRIPTION:
        return Job(Priority.SMALL)
    # Apollo's clients add `__typename` to every selection.
    fields = [node for node in parsed.selection_set.selections if not _is_typename(node)]
    jobs = [_classify_field(node, operation.variables) for node in fields] or [Job(Priority.SMALL)]
    # Of several mutations, the slowest decides, and the request is no move.
    slowest = max(jobs, key=lambda job: (job.calls_out, job.priority))
    return slowest if len(jobs) == 1 else slowest._replace(is_move=False)


def _is_typename(node: object) -> bool:
    return isinstance(node, FieldNode) and node.name.value == "__typename"


def _classify_field(node: object, variables: dict[str, Any] | None) -> Job:
    # A fragment could hold any mutation at all.
    if not isinstance(node, FieldNode):
        return Job(Priority.BULK, calls_out=True)
    given = {a.name.value: value_from_ast_untyped(a.value, variables) for a in node.arguments or ()}
    if isinstance(given.get("input"), dict) and given["input"].get("idToken"):
        return Job(Priority.SMALL, calls_out=True)
    if node.name.value in _BULK_MUTATIONS:
        return Job(Priority.BULK)
    if isinstance(game := given.get("gameId"), str):
        return Job(Priority.MOVE, game=game, is_move=node.name.value == "play")
    return Job(Priority.SMALL)
