from dataclasses import dataclass, replace
from typing import TypeAlias

import strawberry
from django.conf import settings

from api import callers
from api.callers import Visit
from api.origins import ForeignOrigin
from games.access import Caller
from games.errors import Code, Problem


@dataclass
class Context:
    """A missing or bad credential fails only the fields that need one, and not introspection."""

    visit: Visit
    identity: Caller | Problem
    language: str = settings.LANGUAGE_CODE

    @classmethod
    def admit(cls, visit: Visit) -> "Context":
        try:
            return cls(visit, callers.admit(visit))
        except Problem as problem:
            if problem.code is Code.RATE_LIMITED or isinstance(problem, ForeignOrigin):
                raise
            return cls(visit, problem)

    @property
    def caller(self) -> Caller:
        return self.require_caller()

    def require_caller(self) -> Caller:
        if isinstance(self.identity, Problem):
            raise self.identity
        return self.identity

    def with_key(self, idempotency_key: str | None) -> Caller:
        return replace(self.caller, idempotency_key=idempotency_key)


Info: TypeAlias = strawberry.Info[Context, None]
