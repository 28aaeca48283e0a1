from dataclasses import dataclass, replace
from typing import TypeAlias

import strawberry

from games.access import Caller
from games.errors import Problem


@dataclass
class Context:
    """A missing or bad credential fails only the fields that need one, and not introspection."""

    identity: Caller | Problem

    @property
    def caller(self) -> Caller:
        if isinstance(self.identity, Problem):
            raise self.identity
        return self.identity

    def with_key(self, idempotency_key: str | None) -> Caller:
        return replace(self.caller, idempotency_key=idempotency_key)


Info: TypeAlias = strawberry.Info[Context, None]
