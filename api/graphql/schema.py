from functools import partial

import strawberry
from graphql import GraphQLError
from strawberry.extensions import MaxTokensLimiter, ParserCache, ValidationCache
from strawberry.schema.config import StrawberryConfig
from strawberry.tools import merge_types
from strawberry.types import ExecutionContext, get_object_definition

from api.graphql import advice, errors, games, pictures, players, rules, standings, tables, tickets
from api.graphql.cost import CostLimiter
from api.graphql.shapes import SCALARS
from api.graphql.subscriptions import Subscription

MAX_TOKENS = 2000
CACHED_QUERIES = 128


class Schema(strawberry.Schema):
    def process_errors(
        self, found: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """Strawberry passes every error through here, on every transport, before it is sent."""
        for error in found:
            errors.rewrite(error)


def merge(name: str, description: str, *parts: type) -> type:
    root = merge_types(name, parts)
    get_object_definition(root, strict=True).description = description
    return root


schema = Schema(
    merge(
        "Query",
        "Reading.",
        games.Query,
        players.Query,
        rules.Query,
        pictures.Query,
        advice.Query,
        standings.Query,
        tickets.Query,
    ),
    merge(
        "Mutation", "Writing.", games.Mutation, players.Mutation, tables.Mutation, tickets.Mutation
    ),
    Subscription,
    config=StrawberryConfig(scalar_map=SCALARS),
    extensions=[
        partial(MaxTokensLimiter, MAX_TOKENS),
        partial(ParserCache, CACHED_QUERIES),
        CostLimiter,
        partial(ValidationCache, CACHED_QUERIES),
    ],
)
