"""Relay connections, over the same slices and keyset cursors as REST's pages."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Self, TypeVar

import strawberry
import strawberry_django
from strawberry import relay
from strawberry.annotation import StrawberryAnnotation
from strawberry.types.arguments import StrawberryArgument
from strawberry.types.field import StrawberryField
from strawberry_django.fields.field import StrawberryDjangoConnectionExtension
from strawberry_django.optimizer import optimize

from api.graphql.core.arguments import about
from api.graphql.core.blocking import off_the_loop
from api.graphql.core.cost import costs
from games.common.paging import (
    DEFAULT_PAGE_SIZE,
    MAX_COUNTED,
    MAX_PAGE_SIZE,
    PageQuery,
    Slice,
    slice_by_pk,
)

# Strawberry finds this by its name. Its own takes only nodes with global ids, which ours are not.
NodeType = TypeVar("NodeType")

First = Annotated[int | None, about(f"The most items to give, up to {MAX_PAGE_SIZE}.")]
After = Annotated[str | None, about("Begin after this cursor.")]


@strawberry.type(name="Connection", description="One page of a list.")
class Connection(relay.Connection[NodeType]):
    count_all: strawberry.Private[Callable[[], int]]

    @strawberry.field(
        description=f"How many items the whole list has, counted up to {MAX_COUNTED}.",
        metadata=costs(),
    )
    def total_count(self) -> int:
        return off_the_loop(self.count_all)

    @classmethod
    def read(
        cls,
        list_items: Callable[[dict[str, Any]], Slice[Any]],
        first: int | None,
        after: str | None,
    ) -> Self:
        """`list_items` is given the `limit` and `cursor` of a page query."""
        part = list_items({"limit": 1 if first == 0 else first, "cursor": after})
        part = part.emptied() if first == 0 else part
        cursors = part.cursors
        return cls(
            count_all=part.count_all,
            edges=[relay.Edge(cursor=c, node=n) for c, n in zip(cursors, part.items, strict=True)],
            page_info=relay.PageInfo(
                has_next_page=part.has_more,
                has_previous_page=after is not None,
                start_cursor=cursors[0] if cursors else None,
                end_cursor=cursors[-1] if cursors else None,
            ),
        )

    @classmethod
    def page(
        cls,
        list_items: Callable[[Any], Slice[Any]],
        first: int | None,
        after: str | None,
        query: type[PageQuery] = PageQuery,
        **filters: object,
    ) -> Self:
        """`list_items` is given a query with these filters."""
        return cls.read(lambda page: list_items(query.read(page | filters)), first, after)

    @classmethod
    def resolve_connection(cls, nodes: Any, *, info: Any, **paging: Any) -> Self:
        """A page of rows, with just the columns and joins that the query asks for."""
        # The optimizer's extension would do this too, but it wraps every field of every move.
        rows = optimize(nodes, info)
        return cls.page(partial(slice_by_pk, rows), paging["first"], paging["after"])


class ForwardConnection(StrawberryDjangoConnectionExtension):
    """Offers `first` and `after` alone, since the cursors page one way."""

    def apply(self, field: StrawberryField) -> None:
        super().apply(field)
        paging = ("first", "after", "last", "before")
        field.arguments = [
            StrawberryArgument(
                "first", None, StrawberryAnnotation(First), default=DEFAULT_PAGE_SIZE
            ),
            StrawberryArgument("after", None, StrawberryAnnotation(After), default=None),
            *(argument for argument in field.arguments if argument.python_name not in paging),
        ]


def connect_rows(connection: object, description: str) -> Any:
    """Make a connection field of a resolver that returns a queryset."""
    return strawberry_django.field(
        graphql_type=connection,
        description=description,
        extensions=[ForwardConnection()],
        metadata=costs(per_item=1),
    )
