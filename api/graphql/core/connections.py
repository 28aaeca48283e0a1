"""Relay connections, over the same slices and keyset cursors as REST's pages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Self, TypeVar

import strawberry
from strawberry import relay

from api.graphql.core.arguments import about
from api.graphql.core.blocking import off_the_loop
from api.graphql.core.fields import field
from games.common.errors import Fault, Problem
from games.common.paging import MAX_COUNTED, MAX_PAGE_SIZE, PageQuery, Slice

# Strawberry finds this by its name. Its own takes only nodes with global ids, which ours are not.
NodeType = TypeVar("NodeType")

First = Annotated[int | None, about(f"The most items to give, up to {MAX_PAGE_SIZE}.")]
After = Annotated[str | None, about("Begin after this cursor.")]
_ARGUMENTS = {"/limit": "/first", "/cursor": "/after"}


@strawberry.type(name="Connection", description="One page of a list.")
class Connection(relay.Connection[NodeType]):
    count_all: strawberry.Private[Callable[[], int]]

    @field(f"How many items the whole list has, counted up to {MAX_COUNTED}.")
    def total_count(self) -> int:
        return off_the_loop(self.count_all)

    @classmethod
    def page(
        cls,
        list_items: Callable[[Any], Slice[Any]],
        first: int | None,
        after: str | None,
        query: type[PageQuery] = PageQuery,
        /,
        **filters: object,
    ) -> Self:
        """`list_items` is given a query with these filters."""
        page = {"limit": 1 if first == 0 else first, "cursor": after}
        with _naming_arguments():
            part = list_items(query.read(page | filters))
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


@contextmanager
def _naming_arguments() -> Iterator[None]:
    """Point a refusal at the arguments that the caller sent, and not at REST's parameters."""
    try:
        yield
    except Problem as problem:
        faults = [Fault(_ARGUMENTS.get(at, at), detail) for at, detail in problem.faults]
        if faults == problem.faults:
            raise
        raise Problem.from_faults(faults) from None
