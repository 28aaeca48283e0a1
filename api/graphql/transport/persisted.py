"""Apollo's automatic persisted queries: a client sends a query's hash in place of its text.

Each process keeps its own, in Django's cache. A client whose hash is unknown sends the text again.
"""

import hashlib
from typing import Literal

from django.core.cache import cache
from pydantic import Field

from games.common.errors import Code, Problem
from games.common.shapes import Input


class UnknownQuery(Exception):
    """Apollo's clients know this by the message and code below."""

    formatted = {
        "message": "PersistedQueryNotFound",
        "extensions": {"code": "PERSISTED_QUERY_NOT_FOUND"},
    }


class PersistedQuery(Input):
    version: Literal[1]
    digest: str = Field(alias="sha256Hash", pattern="^[0-9a-f]{64}$")

    def resolve(self, query: str) -> str:
        if not query:
            if known := cache.get(self.digest):
                return str(known)
            raise UnknownQuery
        if hashlib.sha256(query.encode(errors="replace")).hexdigest() != self.digest:
            detail = "`sha256Hash` is not the SHA-256 of the query."
            raise Problem(Code.INVALID_REQUEST, detail, pointer="/extensions/persistedQuery")
        cache.set(self.digest, query)
        return query
