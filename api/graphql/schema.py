from functools import partial

import strawberry
from graphql import GraphQLError
from strawberry.extensions import MaxTokensLimiter, ParserCache, ValidationCache
from strawberry.schema.config import StrawberryConfig
from strawberry.tools import merge_types
from strawberry.types import ExecutionContext, get_object_definition

from api.graphql import (
    accounts,
    challenges,
    chat,
    coach,
    events,
    friends,
    insights,
    ladders,
    matchmaking,
    moderation,
    nodes,
    pictures,
    play,
    privacy,
    push,
    ratings,
    records,
    rulebook,
    scenarios,
    sessions,
    storage,
    tables,
    tournaments,
)
from api.graphql.core import errors
from api.graphql.core.cost import CostLimiter
from api.graphql.core.executor import Executor
from api.graphql.core.fields import close_to_access_tokens
from api.graphql.core.shapes import SCALARS, finish_types
from api.graphql.subscriptions import Subscription
from games.accounts.shapes.players import Me

SUBJECTS = (
    play,
    records,
    accounts,
    sessions,
    privacy,
    moderation,
    chat,
    rulebook,
    pictures,
    coach,
    ratings,
    tables,
    ladders,
    matchmaking,
    challenges,
    tournaments,
    scenarios,
    friends,
    push,
    storage,
    events,
    insights,
    nodes,
)
MAX_TOKENS = 2000
CACHED_QUERIES = 128


class Schema(strawberry.Schema):
    def process_errors(
        self, found: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """Strawberry passes every error through here, on every transport, before it is sent."""
        for error in found:
            errors.rewrite(error)


def merge(name: str, description: str) -> type:
    """One root type from every subject's class of this name."""
    parts = tuple(getattr(subject, name) for subject in SUBJECTS if hasattr(subject, name))
    root = merge_types(name, parts)
    get_object_definition(root, strict=True).description = description
    return root


finish_types()
ROOTS = merge("Query", "Reading."), merge("Mutation", "Writing."), Subscription
close_to_access_tokens(*ROOTS, Me)
schema = Schema(
    *ROOTS,
    config=StrawberryConfig(scalar_map=SCALARS),
    execution_context_class=Executor,
    extensions=[
        partial(MaxTokensLimiter, MAX_TOKENS),
        partial(ParserCache, CACHED_QUERIES),
        CostLimiter,
        partial(ValidationCache, CACHED_QUERIES),
    ],
)
