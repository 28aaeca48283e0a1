"""Declaring a field with its description, who may use it, and what it costs."""

from typing import Any

import strawberry
from strawberry import BasePermission
from strawberry.permission import PermissionExtension
from strawberry.types import get_object_definition
from strawberry.utils.str_converters import to_camel_case

from api.graphql.core.context import Info
from api.graphql.core.cost import COST_OF_A_REQUEST, LOAD_COST, Cost
from api.http import third_parties
from api.http.permissions import AnyCaller
from games.accounts.callers import Caller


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


def close_to_access_tokens(*types: type) -> None:
    """Guard each field of these types that has a resolver, unless `third_parties` lists it."""
    for definition in (get_object_definition(kind, strict=True) for kind in types):
        for each in definition.fields:
            name = f"{definition.name}.{to_camel_case(each.python_name)}"
            if each.base_resolver and name not in third_parties.FIELDS:
                guard = PermissionExtension([_NoAccessToken()], use_directives=False)
                each.extensions = [*each.extensions, guard]


class _NoAccessToken(BasePermission):
    def has_permission(self, source: Any, info: Info, **arguments: Any) -> bool:
        if isinstance(info.context.identity, Caller):
            third_parties.refuse_access_token(info.context.identity)
        return True


def _adapt(rule: type[AnyCaller], even_if_banned: bool) -> type[BasePermission]:
    """REST's permission, as Strawberry takes it."""

    class Permission(BasePermission):
        def has_permission(self, source: Any, info: Info, **arguments: Any) -> bool:
            context = info.context
            rule().check(context.caller_even_if_banned if even_if_banned else context.caller)
            return True

    return Permission
