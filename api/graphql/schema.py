from functools import partial

import strawberry
from graphql import GraphQLError
from strawberry.extensions import MaxTokensLimiter, ParserCache, ValidationCache
from strawberry.schema.config import StrawberryConfig
from strawberry.types import ExecutionContext

from api.graphql import errors
from api.graphql.cost import CostLimiter
from api.graphql.mutations import Mutation
from api.graphql.queries import Query
from api.graphql.shapes import SCALARS

MAX_TOKENS = 2000
CACHED_QUERIES = 128


class Schema(strawberry.Schema):
    def process_errors(
        self, found: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """Strawberry passes every error through here, on every transport, before it is sent."""
        for error in found:
            errors.rewrite(error)


schema = Schema(
    Query,
    Mutation,
    config=StrawberryConfig(scalar_map=SCALARS),
    extensions=[
        partial(MaxTokensLimiter, MAX_TOKENS),
        partial(ParserCache, CACHED_QUERIES),
        CostLimiter,
        partial(ValidationCache, CACHED_QUERIES),
    ],
)
