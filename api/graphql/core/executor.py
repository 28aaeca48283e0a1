"""graphql-core's executor, with two changes.

It reads plain values without calling a resolver, and it keeps nothing of the items that a
subscription has already sent.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from graphql import (
    GraphQLEnumType,
    GraphQLError,
    GraphQLList,
    GraphQLObjectType,
    GraphQLScalarType,
    get_nullable_type,
    is_nullable_type,
)
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from api.graphql.core.cost import get_definition


class Executor(StrawberryGraphQLCoreExecutionContext):
    def execute_field(
        self, parent_type: GraphQLObjectType, source: Any, field_details_list: Any, *rest: Any
    ) -> Any:
        """Most of an answer is plain values, which need no resolver, arguments or awaiting."""
        if plain := _find_plain_field(parent_type, field_details_list[0].node.name.value):
            attribute, serialize = plain
            try:
                return serialize(getattr(source, attribute))
            except GraphQLError:
                pass  # The call below raises the same error, and reports it with the field's path.
        return super().execute_field(parent_type, source, field_details_list, *rest)

    def build_per_event_executor(self, payload: Any) -> Any:
        """Give each item of a subscription an empty cache of selected fields.

        graphql-core shares one cache between all items, and adds new entries to it for each item.
        """
        executor: Any = super().build_per_event_executor(payload)
        executor._relevant_sub_fields = {}  # noqa: SLF001
        return executor


@cache
def _find_plain_field(
    parent: GraphQLObjectType, name: str
) -> tuple[str, Callable[[Any], Any]] | None:
    """The attribute and the serializer of a field that only shows a scalar, or a list of them."""
    field = parent.fields.get(name)
    # The fields of introspection are not Strawberry's, and have no extensions.
    if not (field and field.extensions and get_definition(field).is_basic_field):
        return None
    serialize = _find_serializer(field.type)
    return (get_definition(field).python_name, serialize) if serialize else None


def _find_serializer(kind: Any) -> Callable[[Any], Any] | None:
    inner = get_nullable_type(kind)
    if isinstance(inner, GraphQLScalarType | GraphQLEnumType):
        serialize = inner.coerce_output_value
    elif isinstance(inner, GraphQLList) and (each := _find_serializer(inner.of_type)):
        serialize = partial(_serialize_list, each)
    else:
        return None
    if is_nullable_type(kind):
        return lambda value: None if value is None else serialize(value)
    return serialize


def _serialize_list(serialize: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    return list(map(serialize, values))
