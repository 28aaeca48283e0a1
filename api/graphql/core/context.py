from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import strawberry

from api.http import callers
from api.http.callers import RequestInfo
from api.http.origins import ForeignOrigin
from games.accounts.callers import Caller, require_credential, require_unbanned
from games.common.errors import Code, Problem


@dataclass
class Context:
    """A missing or bad credential fails only the fields that need one, and not introspection."""

    sender: RequestInfo
    identity: Caller | Problem
    # As the caller gave it. Strawberry's own falls back to the query's first operation.
    operation_name: str | None = None

    # The operation's, once it has been validated.
    cost: int = 0

    @classmethod
    def admit(
        cls, sender: RequestInfo, find_move: Callable[[], str | None] = lambda: None
    ) -> "Context":
        try:
            return cls(sender, callers.admit(sender, find_move))
        except Problem as problem:
            if problem.code is Code.RATE_LIMITED or isinstance(problem, ForeignOrigin):
                raise
            return cls(sender, problem)

    @property
    def caller(self) -> Caller:
        return require_unbanned(self.caller_even_if_banned)

    @property
    def caller_even_if_banned(self) -> Caller:
        return require_credential(self._identified)

    @property
    def anyone(self) -> Caller:
        """The caller, who may be the public. A field is closed to them unless it takes this."""
        return require_unbanned(self._identified)

    @property
    def _identified(self) -> Caller:
        if isinstance(self.identity, Problem):
            raise self.identity
        return self.identity

    def with_key(self, idempotency_key: str | None) -> Caller:
        return replace(self.caller, idempotency_key=idempotency_key)


Info: TypeAlias = strawberry.Info[Context, None]
