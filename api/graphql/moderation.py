"""Blocks and reports."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import IdempotencyKey, PlayerId, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.cost import costs
from api.graphql.core.permissions import IsAppKey, IsPlayer
from api.graphql.core.shapes import expose
from games.common.paging import DEFAULT_PAGE_SIZE
from games.moderation import blocking, reports
from games.moderation.shapes import BlockedPlayer, Report, ReportInput

expose(BlockedPlayer, Report, ReportInput)


@strawberry.type
class Query:
    @strawberry.field(
        description="Whom the caller has blocked, newest first.", metadata=costs(per_item=1)
    )
    def blocks(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[BlockedPlayer]:
        return Connection.page(partial(blocking.list_blocks, info.context.caller), first, after)

    @strawberry.field(
        description="For an app key alone: reports, newest first.",
        metadata=costs(per_item=1),
        permission_classes=[IsAppKey],
    )
    def reports(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[Report]:
        return Connection.page(partial(reports.list_reports, info.context.caller), first, after)


@strawberry.type
class Mutation:
    @strawberry.mutation(
        description="Block a player, who is not told. Always true.", permission_classes=[IsPlayer]
    )
    def block_player(self, info: Info, id: PlayerId) -> bool:
        blocking.block(info.context.caller, id)
        return True

    @strawberry.mutation(description="Lift a block. Always true.", permission_classes=[IsPlayer])
    def unblock_player(self, info: Info, id: PlayerId) -> bool:
        blocking.unblock(info.context.caller, id)
        return True

    @strawberry.mutation(
        description="Report a player to the app and its operators.", permission_classes=[IsPlayer]
    )
    def create_report(
        self,
        info: Info,
        input: Annotated[ReportInput, about("Whom, and why.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Report:
        return reports.create_report(info.context.with_key(idempotency_key), input)
