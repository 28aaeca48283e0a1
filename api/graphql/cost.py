"""Bounding a query's depth, aliases and cost before anything runs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import comb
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
    ListValueNode,
    NamedTypeNode,
    Node,
    NonNullTypeNode,
    ObjectValueNode,
    OperationDefinitionNode,
    SelectionNode,
    SelectionSetNode,
    ValueNode,
    VariableDefinitionNode,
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
# Fields that read or write as much as many games.
_BULK = {"boardSvg": 20, "importRecord": 50, "record": 50, "review": 50}
# Each use of a variable converts all of its values, before any list's length is looked at.
VALUE_COST = 10
# An alias is sent once and answered for each item, so a long one costs as much as several fields.
ALIAS_LETTERS_PER_FIELD = 10
MAX_PAIRS = 10_000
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
                name = context._provided_operation_name
                check_size(context.graphql_document, name, context.variables or {})
        except Problem as problem:
            raise GraphQLError(problem.detail, original_error=problem) from None
        yield


def check_size(document: DocumentNode, name: str | None, variables: Mapping[str, Any]) -> None:
    # Given several operations and no name, Strawberry would run the first, even a mutation.
    operation = get_operation_ast(document, name)
    if operation is None:
        detail = "`operationName` must name one of the query's operations."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/operationName")
    size = _Measure(document, operation, variables).add_up(operation.selection_set, root=True)
    _check("depth", size.depth, settings.KINGDOM_MAX_GRAPHQL_DEPTH)
    _check("number of aliases", size.aliases, settings.KINGDOM_MAX_GRAPHQL_ALIASES)
    _check("cost", size.cost, settings.KINGDOM_MAX_GRAPHQL_COST)
    _check("number of pairs of like-named fields", _count_pairs(document), MAX_PAIRS)


def _count_pairs(document: DocumentNode) -> int:
    """Validation may compare any two fields of one name, and any two fragment spreads."""
    names: Counter[str] = Counter()
    nodes: list[Node] = [*document.definitions]
    while nodes:
        node = nodes.pop()
        if isinstance(node, FieldNode):
            names[(node.alias or node.name).value] += 1
        elif isinstance(node, FragmentSpreadNode):
            names["..."] += 1
        if selections := getattr(node, "selection_set", None):
            nodes += selections.selections
    return sum(comb(count, 2) for count in names.values())


def _count_values(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_count_values, value), 1) if isinstance(value, list) else 1


def _is_json(variable: VariableDefinitionNode) -> bool:
    """A JSON variable, such as a record, is passed on as it is."""
    kind = variable.type.type if isinstance(variable.type, NonNullTypeNode) else variable.type
    return isinstance(kind, NamedTypeNode) and kind.name.value == "JSON"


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
        declared = {node.variable.name.value: node for node in operation.variable_definitions or ()}
        defaults = {
            name: int(node.default_value.value[:9])
            for name, node in declared.items()
            if isinstance(node.default_value, IntValueNode)
        }
        self._variables = {**defaults, **variables}
        self._variable_costs = {
            name: _count_values(variables.get(name)) * (1 if _is_json(node) else VALUE_COST)
            for name, node in declared.items()
        }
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
        cost += sum(self._price(argument.value) for argument in field.arguments or ())
        if field.alias:
            cost += len(field.alias.value) // ALIAS_LETTERS_PER_FIELD
        return Size(depth + 1, aliases + bool(field.alias), cost + 1)

    def _price(self, value: ValueNode) -> int:
        """What the variables in an argument cost. Literals are bounded by the query's tokens."""
        if isinstance(value, ListValueNode):
            return sum(map(self._price, value.values))
        if isinstance(value, ObjectValueNode):
            return sum(self._price(field.value) for field in value.fields)
        if isinstance(value, VariableNode):
            return self._variable_costs.get(value.name.value, 0)
        return 0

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
