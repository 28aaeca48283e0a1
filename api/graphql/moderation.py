"""Blocks, reports and sanctions."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import IdempotencyKey, PlayerId, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http.permissions import IsPlayer, Moderates, ReadsReports
from games.accounts.callers import find_player
from games.common.enums import Actor, ReportStatus
from games.common.paging import DEFAULT_PAGE_SIZE
from games.moderation import bans, blocking, reports, sanctions, voiding
from games.moderation.shapes import (
    BlockedPlayer,
    Report,
    ReportInput,
    ReportsQuery,
    SanctionInput,
    Verdict,
)

expose(BlockedPlayer, Report, ReportInput, SanctionInput, Verdict)
Terms = Annotated[SanctionInput | None, about("Until when, and why.")]


@strawberry.type
class Query:
    @field("Whom the caller has blocked, newest first.", per_item=1)
    def blocks(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[BlockedPlayer]:
        return Connection.page(partial(blocking.list_blocks, info.context.caller), first, after)

    @field("For an app key alone: reports, newest first.", ReadsReports, per_item=1)
    def reports(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        status: Annotated[ReportStatus | None, about("Only those with this status.")] = None,
    ) -> Connection[Report]:
        listed = partial(reports.list_reports, info.context.caller)
        return Connection.page(listed, first, after, ReportsQuery, status=status)


@strawberry.type
class Mutation:
    @field("Block a player, who is not told. Always true.", IsPlayer)
    def block_player(self, info: Info, id: PlayerId) -> bool:
        blocking.block(info.context.caller, id)
        return True

    @field("Lift a block. Always true.", IsPlayer)
    def unblock_player(self, info: Info, id: PlayerId) -> bool:
        blocking.unblock(info.context.caller, id)
        return True

    @field("Report a player to the app and its operators.", IsPlayer)
    def create_report(
        self,
        info: Info,
        input: Annotated[ReportInput, about("Whom, and why.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Report:
        return reports.create_report(info.context.with_key(idempotency_key), input)

    @field("For an app key alone: dismiss a report, or act on it.", Moderates)
    def change_report(
        self,
        info: Info,
        id: Annotated[strawberry.ID, about("The report's id.")],
        input: Annotated[Verdict, about("What to do.")],
    ) -> Report:
        return sanctions.change_report(info.context.caller, id, input)

    @field("For an app key alone: mute a player. Always true.", Moderates)
    def mute_player(self, info: Info, id: PlayerId, input: Terms = None) -> bool:
        sanctions.mute(find_player(info.context.caller.app, id), input or SanctionInput())
        return True

    @field("For an app key alone: lift a mute. Always true.", Moderates)
    def unmute_player(self, info: Info, id: PlayerId) -> bool:
        sanctions.unmute(find_player(info.context.caller.app, id))
        return True

    @field("For an app key alone: ban a player. Always true.", Moderates)
    def ban_player(self, info: Info, id: PlayerId, input: Terms = None) -> bool:
        bans.ban(find_player(info.context.caller.app, id), input or SanctionInput(), Actor.APP)
        return True

    @field("For an app key alone: lift a ban. Always true.", Moderates)
    def unban_player(self, info: Info, id: PlayerId) -> bool:
        bans.unban(find_player(info.context.caller.app, id))
        return True

    @field("For an app key alone: void a cheat's rated games. Always true.", Moderates)
    def void_games(self, info: Info, player_id: PlayerId) -> bool:
        voiding.void_player(info.context.caller.app, player_id)
        return True
