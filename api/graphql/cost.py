"""Bounding a query's depth, aliases and cost before anything runs."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.conf import settings
from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    InlineFragmentNode,
    IntValueNode,
    OperationDefinitionNode,
    SelectionNode,
    SelectionSetNode,
    VariableNode,
    get_operation_ast,
)
from strawberry.extensions import SchemaExtension

from games.errors import Code, Problem
from games.shapes.pages import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE

# A field that loads a game, or anything else from the database, costs as much as this many others.
LOAD_COST = 100
# Each connection's default page size, and what it costs to load one of its items.
CONNECTIONS = {
    "games": (DEFAULT_PAGE_SIZE, LOAD_COST),
    "log": (MAX_PAGE_SIZE, 5),
    "players": (DEFAULT_PAGE_SIZE, 1),
    "leaderboard": (DEFAULT_PAGE_SIZE, 1),
    "tickets": (DEFAULT_PAGE_SIZE, 1),
}
# Fields whose answers are as large as many games.
_BULK = {"boardSvg": 20, "record": 50, "review": 50}
# The standard introspection query is 15 deep, and graphql-core bounds its kind by another rule.
INTROSPECTION = frozenset({"__schema", "__type"})


class Size(NamedTuple):
    depth: int = 0
    aliases: int = 0
    cost: int = 0


class CostLimiter(SchemaExtension):
    def on_validate(self) -> Iterator[None]:
        context = self.execution_context
        try:
            if context.graphql_document:
                _check_choice(context.graphql_document, context._provided_operation_name)
                check_size(context.graphql_document, context.variables or {})
        except Problem as problem:
            raise GraphQLError(problem.detail, original_error=problem) from None
        yield


def check_size(document: DocumentNode, variables: Mapping[str, Any]) -> None:
    for operation in document.definitions:
        if isinstance(operation, OperationDefinitionNode):
            size = _Measure(document, operation, variables).add_up(
                operation.selection_set, root=True
            )
            _check("depth", size.depth, settings.KINGDOM_MAX_GRAPHQL_DEPTH)
            _check("number of aliases", size.aliases, settings.KINGDOM_MAX_GRAPHQL_ALIASES)
            _check("cost", size.cost, settings.KINGDOM_MAX_GRAPHQL_COST)


def _check_choice(document: DocumentNode, name: str | None) -> None:
    """Given several operations and no name, Strawberry would run the first, even a mutation."""
    if get_operation_ast(document, name) is None:
        detail = "`operationName` must name one of the query's operations."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/operationName")


def _check(what: str, found: int, limit: int) -> None:
    if found > limit:
        detail = f"The query's {what} is {found}, and the limit is {limit}; ask for less at once."
        raise Problem(Code.INVALID_REQUEST, detail, found=found, limit=limit)


class _Measure:
    """Measures each fragment once, so the work is linear however often they include each other."""

    def __init__(
        self,
        document: DocumentNode,
        operation: OperationDefinitionNode,
        variables: Mapping[str, Any],
    ) -> None:
        self._fragments = {
            node.name.value: node
            for node in document.definitions
            if isinstance(node, FragmentDefinitionNode)
        }
        defaults = {
            node.variable.name.value: int(node.default_value.value[:9])
            for node in operation.variable_definitions or ()
            if isinstance(node.default_value, IntValueNode)
        }
        self._variables = {**defaults, **variables}
        self._measured: dict[tuple[str, bool], Size] = {}

    def add_up(self, selections: SelectionSetNode | None, *, root: bool = False) -> Size:
        sizes = [
            self._measure(node, root) for node in (selections.selections if selections else ())
        ]
        depths, aliases, costs = zip(Size(), *sizes, strict=True)
        return Size(max(depths), sum(aliases), sum(costs))

    def _measure(self, node: SelectionNode, root: bool) -> Size:
        if isinstance(node, FieldNode):
            return self._measure_field(node, root)
        if isinstance(node, InlineFragmentNode):
            return self.add_up(node.selection_set, root=root)
        assert isinstance(node, FragmentSpreadNode)
        key = (node.name.value, root)
        if key not in self._measured:
            # A fragment that is missing or includes itself is for validation to report.
            self._measured[key] = Size()
            if fragment := self._fragments.get(node.name.value):
                self._measured[key] = self.add_up(fragment.selection_set, root=root)
        return self._measured[key]

    def _measure_field(self, field: FieldNode, root: bool) -> Size:
        name = field.name.value
        depth, aliases, cost = self.add_up(field.selection_set)
        if name in INTROSPECTION:
            # Each of its fields is answered for every type in the schema.
            depth, cost = 0, cost * LOAD_COST
        elif name in CONNECTIONS and field.selection_set:
            cost = LOAD_COST + self._count_items(field) * (CONNECTIONS[name][1] + cost)
        elif root:
            cost += LOAD_COST * _BULK.get(name, 1)
        return Size(depth + 1, aliases + bool(field.alias), cost + 1)

    def _count_items(self, field: FieldNode) -> int:
        count: object = None
        for argument in field.arguments or ():
            if argument.name.value == "first" and isinstance(argument.value, IntValueNode):
                count = int(argument.value.value[:9])
            elif argument.name.value == "first" and isinstance(argument.value, VariableNode):
                count = self._variables.get(argument.value.name.value)
        if not isinstance(count, int | float):
            return CONNECTIONS[field.name.value][0]
        return int(min(max(count, 1), MAX_PAGE_SIZE))
