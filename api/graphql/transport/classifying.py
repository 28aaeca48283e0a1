"""What kind of request an operation is. This refuses nothing.

Parsing would hold up the event loop, so a mutation that is new to this process is parsed on a
thread. Clients send the same few texts again and again, and those are then known at once.
"""

from collections import OrderedDict
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from graphql import (
    FieldNode,
    GraphQLError,
    OperationType,
    SelectionNode,
    get_operation_ast,
    parse,
)
from graphql.utilities import value_from_ast_untyped

from api.graphql.core.cost import COST_OF_A_REQUEST, check_size
from api.graphql.schema import CACHED_QUERIES, MAX_TOKENS, schema
from api.graphql.transport.operations import Operation, read_operation
from api.graphql.transport.persisted import UnknownQuery
from api.http.kinds import MAX_CHEAP_BYTES, ORDINARY, SIGN_IN, Classified, Kind, Move
from games.common.errors import Problem


class _Mutation(NamedTuple):
    fields: list[SelectionNode]
    # Whether its answer needs nothing but what its one field returns.
    is_cheap: bool = False


# By their text and name, with the one that was used longest ago first.
_parsed: OrderedDict[tuple[str, str | None], _Mutation] = OrderedDict()


def classify(payload: object, size: int) -> Classified:
    try:
        operation = read_operation(payload)
    except (Problem, UnknownQuery):
        return ORDINARY
    if "mutation" not in operation.query:
        return ORDINARY
    if known := _parsed.pop((operation.query, operation.name), None):
        return _classify(operation, size, known)
    return partial(_classify, operation, size)


def _classify(operation: Operation, size: int, known: _Mutation | None = None) -> Kind:
    mutation = _parsed[operation.query, operation.name] = known or _parse(operation)
    if len(_parsed) > CACHED_QUERIES:
        _parsed.popitem(last=False)
    is_cheap = mutation.is_cheap and size <= MAX_CHEAP_BYTES
    kinds = [_classify_field(node, operation.variables, is_cheap) for node in mutation.fields]
    if SIGN_IN in kinds:
        return SIGN_IN
    return kinds[0] if len(kinds) == 1 else ORDINARY


def _parse(operation: Operation) -> _Mutation:
    """An operation that is no mutation, or that will be refused, has no fields."""
    with suppress(Problem, GraphQLError, RecursionError):
        document = parse(operation.query, no_location=True, max_tokens=MAX_TOKENS)
        found = get_operation_ast(document, operation.name)
        if found and found.operation is OperationType.MUTATION:
            size = check_size(schema, document, operation.name, {})
            # Apollo's clients add `__typename` to every selection.
            fields = [node for node in found.selection_set.selections if not _is_typename(node)]
            # A variable's default could name another game than the one that we see.
            has_defaults = any(node.default_value for node in found.variable_definitions or ())
            is_small = size.loads == 1 and size.cost <= COST_OF_A_REQUEST
            return _Mutation(fields, is_cheap=is_small and not has_defaults)
    return _Mutation([])


def _is_typename(node: object) -> bool:
    return isinstance(node, FieldNode) and node.name.value == "__typename"


def _classify_field(node: SelectionNode, variables: dict[str, Any] | None, is_cheap: bool) -> Kind:
    # A fragment could hold any mutation at all.
    if not isinstance(node, FieldNode):
        return SIGN_IN
    given = {
        argument.name.value: value_from_ast_untyped(argument.value, variables)
        for argument in node.arguments or ()
        if argument.name.value in ("input", "gameId", "idempotencyKey")
    }
    if isinstance(given.get("input"), dict) and given["input"].get("idToken"):
        return SIGN_IN
    if node.name.value == "play" and isinstance(game_id := given.get("gameId"), str):
        key = given.get("idempotencyKey")
        return Move(game_id, key if isinstance(key, str) else None, is_cheap)
    return ORDINARY
