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
    GraphQLArgument,
    GraphQLError,
    GraphQLField,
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
    get_named_type,
    get_operation_ast,
)
from strawberry import Schema
from strawberry.extensions import SchemaExtension
from strawberry.schema.schema_converter import GraphQLCoreConverter

from api.http import costs
from games.common.errors import Code, Problem
from games.common.paging import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE

# A field that loads a game, or anything else from the database, costs as much as this many others.
LOAD_COST = 100
# Each use of a variable converts all of its values, before any list's length is looked at.
VALUE_COST = 10
# An alias is sent once and answered for each item, so a long one costs as much as several fields.
ALIAS_LETTERS_PER_FIELD = 10
# Against rate limits, an operation counts as one request for each this much of its cost.
COST_OF_A_REQUEST = 500
GAME_COST = costs.GAMES * COST_OF_A_REQUEST // DEFAULT_PAGE_SIZE
MAX_PAIRS = 10_000
# The standard introspection query is 15 deep, and graphql-core bounds its kind by another rule.
INTROSPECTION = frozenset({"__schema", "__type"})
_ROOTS = frozenset({"Query", "Mutation", "Subscription"})


class Cost(NamedTuple):
    own: int
    # For a connection: what it costs to load each item. Its selection is paid for each item too.
    per_item: int | None = None
    signs_in: bool = False


class Size(NamedTuple):
    depth: int = 0
    aliases: int = 0
    cost: int = 0
    # How many of the fields read the database.
    loads: int = 0
    sign_ins: int = 0


class CostLimiter(SchemaExtension):
    def on_validate(self) -> Iterator[None]:
        context = self.execution_context
        try:
            if context.graphql_document:
                name, variables = context.context.operation_name, context.variables or {}
                size = check_size(context.schema, context.graphql_document, name, variables)
                context.context.cost = size.cost
        except Problem as problem:
            raise GraphQLError(problem.detail, original_error=problem) from None
        yield


def check_size(
    schema: Schema, document: DocumentNode, name: str | None, variables: Mapping[str, Any]
) -> Size:
    # Given several operations and no name, Strawberry would run the first, even a mutation.
    operation = get_operation_ast(document, name)
    if operation is None:
        detail = "`operationName` must name one of the query's operations."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/operationName")
    measure = _Measure(schema, document, operation, variables)
    size = measure.add_up(operation.selection_set, operation.operation.value.title())
    _check("depth", size.depth, settings.KINGDOM_MAX_GRAPHQL_DEPTH)
    _check("number of aliases", size.aliases, settings.KINGDOM_MAX_GRAPHQL_ALIASES)
    _check("cost", size.cost, settings.KINGDOM_MAX_GRAPHQL_COST)
    _check("number of sign-ins", size.sign_ins, 1)
    _check("number of pairs of like-named fields", _count_pairs(document), MAX_PAIRS)
    return size


def _find_cost(field: GraphQLField | None, parent: str) -> Cost:
    """A root field that declares nothing costs one load, and any other costs nothing extra."""
    default = Cost(LOAD_COST if parent in _ROOTS else 0)
    return get_definition(field).metadata.get("cost", default) if field else Cost(0)


def get_definition(part: GraphQLField | GraphQLArgument) -> Any:
    return part.extensions[GraphQLCoreConverter.DEFINITION_BACKREF]


def _count_pairs(document: DocumentNode) -> int:
    """Count the comparisons that validating the query may need.

    Validation may compare any two fields of one name, and any two fragment spreads.
    """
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
        schema: Schema,
        document: DocumentNode,
        operation: OperationDefinitionNode,
        variables: Mapping[str, Any],
    ) -> None:
        self._types = schema.schema_converter.type_map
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
        given = {name: variables.get(name, defaults.get(name)) for name in declared}
        # Any number may be a connection's `first`.
        self._variables = {
            name: int(min(max(value, 1), MAX_PAGE_SIZE))
            for name, value in given.items()
            if isinstance(value, int | float)
        }
        self._variable_costs = {
            name: _count_values(variables.get(name)) * (1 if _is_json(node) else VALUE_COST)
            for name, node in declared.items()
        }
        self._measured: dict[str, Size] = {}

    def add_up(self, selections: SelectionSetNode | None, parent: str) -> Size:
        """The size of a selection on the type with this name."""
        sizes = [
            self._measure(node, parent) for node in (selections.selections if selections else ())
        ]
        depths, *counts = zip(Size(), *sizes, strict=True)
        return Size(max(depths), *map(sum, counts))

    def _measure(self, node: SelectionNode, parent: str) -> Size:
        if isinstance(node, FieldNode):
            return self._measure_field(node, parent)
        if isinstance(node, InlineFragmentNode):
            condition = node.type_condition
            return self.add_up(node.selection_set, condition.name.value if condition else parent)
        assert isinstance(node, FragmentSpreadNode)
        name = node.name.value
        if name not in self._measured:
            # A fragment that is missing or includes itself is for validation to report.
            self._measured[name] = Size()
            if fragment := self._fragments.get(name):
                on_type = fragment.type_condition.name.value
                self._measured[name] = self.add_up(fragment.selection_set, on_type)
        return self._measured[name]

    def _measure_field(self, field: FieldNode, parent: str) -> Size:
        name, owner = field.name.value, self._types.get(parent)
        # An unknown field is for validation to report, too.
        declared = getattr(owner and owner.implementation, "fields", {}).get(name)
        child = get_named_type(declared.type).name if declared else ""
        depth, aliases, cost, loads, sign_ins = self.add_up(field.selection_set, child)
        own, per_item, signs_in = _find_cost(declared, parent)
        if name in INTROSPECTION:
            # Each of its fields is answered for every type in the schema.
            depth, cost = 0, cost * LOAD_COST
        elif declared and per_item is not None:
            cost = self._count_items(field, declared) * (per_item + cost)
        cost += own
        cost += sum(self._price(argument.value) for argument in field.arguments or ())
        if field.alias:
            cost += len(field.alias.value) // ALIAS_LETTERS_PER_FIELD
        return Size(
            depth + 1, aliases + bool(field.alias), cost + 1, loads + bool(own), sign_ins + signs_in
        )

    def _price(self, value: ValueNode) -> int:
        """What the variables in an argument cost. Literals are bounded by the query's tokens."""
        if isinstance(value, ListValueNode):
            return sum(map(self._price, value.values))
        if isinstance(value, ObjectValueNode):
            return sum(self._price(field.value) for field in value.fields)
        if isinstance(value, VariableNode):
            return self._variable_costs.get(value.name.value, 0)
        return 0

    def _count_items(self, field: FieldNode, declared: GraphQLField) -> int:
        count: object = None
        for argument in field.arguments or ():
            if argument.name.value == "first" and isinstance(argument.value, IntValueNode):
                count = int(argument.value.value[:9])
            elif argument.name.value == "first" and isinstance(argument.value, VariableNode):
                count = self._variables.get(argument.value.name.value)
        if not isinstance(count, int | float):
            count = get_definition(declared.args["first"]).default
        return int(min(max(count, 1), MAX_PAGE_SIZE))
