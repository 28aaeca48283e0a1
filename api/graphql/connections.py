"""Relay connections over the same slices and cursors as REST's pages."""

from typing import Annotated, Generic, TypeVar

import strawberry

from api.graphql.arguments import about
from games.shapes.pages import MAX_PAGE_SIZE, Slice

Node = TypeVar("Node")

First = Annotated[int | None, about(f"The most items to give, up to {MAX_PAGE_SIZE}.")]
After = Annotated[str | None, about("Begin after this cursor.")]


@strawberry.type(description="Where a page lies in its list.")
class PageInfo:
    has_next_page: bool = strawberry.field(description="Whether more items follow.")
    has_previous_page: bool = strawberry.field(description="Whether `after` was given.")
    start_cursor: str | None = strawberry.field(description="The first item's cursor.")
    end_cursor: str | None = strawberry.field(description="Pass it as `after` for the next page.")


@strawberry.type(description="An item of a list, with its place in it.")
class Edge(Generic[Node]):
    cursor: str = strawberry.field(description="Pass it as `after` to go on from this item.")
    node: Node = strawberry.field(description="The item.")


@strawberry.type(description="One page of a list.")
class Connection(Generic[Node]):
    edges: list[Edge[Node]] = strawberry.field(description="The page's items.")
    page_info: PageInfo = strawberry.field(description="Where the page lies in its list.")


def connect(part: Slice[Node], after: str | None) -> Connection[Node]:
    cursors = part.cursors
    return Connection(
        edges=[Edge(cursor=c, node=node) for c, node in zip(cursors, part.items, strict=True)],
        page_info=PageInfo(
            has_next_page=part.has_more,
            has_previous_page=after is not None,
            start_cursor=cursors[0] if cursors else None,
            end_cursor=cursors[-1] if cursors else None,
        ),
    )
