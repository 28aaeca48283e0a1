"""The permissions of `api.http.permissions`, as Strawberry takes them."""

from typing import Any

from strawberry import BasePermission

from api.graphql.core.context import Info
from api.http import permissions


def _adapt(rule: type[permissions.AnyCaller], *, even_if_banned: bool = False) -> Any:
    class Permission(BasePermission):
        def has_permission(self, source: Any, info: Info, **arguments: Any) -> bool:
            context = info.context
            rule().check(context.caller_even_if_banned if even_if_banned else context.caller)
            return True

    return Permission


ManagesPlayers = _adapt(permissions.ManagesPlayers)
ReadsPlayers = _adapt(permissions.ReadsPlayers)
Moderates = _adapt(permissions.Moderates)
ReadsReports = _adapt(permissions.ReadsReports)
ManagesApp = _adapt(permissions.ManagesApp)
ReadsApp = _adapt(permissions.ReadsApp)
MayWrite = _adapt(permissions.MayWrite)
IsPlayer = _adapt(permissions.IsPlayer)
OwnsAccount = _adapt(permissions.OwnsAccount)
SignedInRecently = _adapt(permissions.SignedInRecently)
MayExport = _adapt(permissions.OwnsAccount, even_if_banned=True)
MayErase = _adapt(permissions.SignedInRecently, even_if_banned=True)
