"""Friends."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import PlayerId, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http.permissions import IsPlayer, ManagesPlayers
from games.accounts.players import replace_friend_code
from games.accounts.shapes.players import Me
from games.common.paging import DEFAULT_PAGE_SIZE
from games.friends import friendships
from games.friends.shapes import Friend, FriendInput

expose(Friend, FriendInput, Me)


@strawberry.type
class Query:
    @field("The caller's friends and requests.", per_item=1)
    def friends(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[Friend]:
        return Connection.page(partial(friendships.list_friends, info.context.caller), first, after)


@strawberry.type
class Mutation:
    @field("Ask a player to be your friend, or accept if they have asked.", IsPlayer)
    def add_friend(self, info: Info, input: Annotated[FriendInput, about("Whom.")]) -> Friend:
        return friendships.ask_or_accept(info.context.caller, input)[0]

    @field("Withdraw or decline a request, or end a friendship. Always true.", IsPlayer)
    def remove_friend(self, info: Info, id: PlayerId) -> bool:
        friendships.end_friendship(info.context.caller, id)
        return True

    @field("Get a new friend code.", IsPlayer)
    def replace_friend_code(self, info: Info) -> Me:
        return replace_friend_code(info.context.caller)

    @field("For an app key alone: make two players friends. Always true.", ManagesPlayers)
    def set_friendship(self, info: Info, id: PlayerId, friend_id: PlayerId) -> bool:
        friendships.set_friendship(info.context.caller, id, friend_id)
        return True

    @field("For an app key alone: end two players' friendship. Always true.", ManagesPlayers)
    def remove_friendship(self, info: Info, id: PlayerId, friend_id: PlayerId) -> bool:
        friendships.remove_friendship(info.context.caller, id, friend_id)
        return True
