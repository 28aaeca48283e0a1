"""Declaring a field with its description, who may use it, and what it costs."""

from typing import Any

import strawberry
from strawberry import BasePermission

from api.graphql.core.context import Info
from api.graphql.core.cost import COST_OF_A_REQUEST, LOAD_COST, Cost
from api.http.permissions import AnyCaller


def field(
    description: str,
    permission: type[AnyCaller] | None = None,
    *,
    even_if_banned: bool = False,
    loads: int = 1,
    cost: int | None = None,
    signs_in: bool = False,
    per_item: int | None = None,
    graphql_type: Any = None,
) -> Any:
    """A query's or a mutation's field, which reads the database about `loads` times.

    A costly operation names its `cost` from `api.http.costs` instead. For a connection, `per_item`
    is the cost of loading each item. A field that `signs_in` may wait for an identity provider.
    """
    own = cost * COST_OF_A_REQUEST if cost else loads * LOAD_COST
    return strawberry.field(
        description=description,
        permission_classes=[_adapt(permission, even_if_banned)] if permission else [],
        metadata={"cost": Cost(own, per_item, signs_in)},
        graphql_type=graphql_type,
    )


def _adapt(rule: type[AnyCaller], even_if_banned: bool) -> type[BasePermission]:
    """REST's permission, as Strawberry takes it."""

    class Permission(BasePermission):
        def has_permission(self, source: Any, info: Info, **arguments: Any) -> bool:
            context = info.context
            rule().check(context.caller_even_if_banned if even_if_banned else context.caller)
            return True

    return Permission
