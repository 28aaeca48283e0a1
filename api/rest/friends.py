from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsPlayer, ManagesPlayers
from api.http.views import ApiView
from api.rest.openapi import operation
from games.accounts.players import replace_friend_code
from games.accounts.shapes.players import Me
from games.common.paging import Page, PageQuery
from games.friends import friendships
from games.friends.shapes import Friend, FriendInput


class FriendsView(ApiView):
    @operation("list_friends", {200: Page[Friend]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List the caller's friends, and the requests that they have sent and received."""
        return Response(friendships.list_friends(self.caller, self.read_query(PageQuery)).to_page())

    @operation("add_friend", {200: Friend, 201: Friend}, body=FriendInput, permission=IsPlayer)
    def post(self, request: Request) -> Response:
        """Ask a player to be your friend, or accept if they have asked. A new request is a 201."""
        friend, is_new = friendships.ask_or_accept(self.caller, self.read_body(FriendInput))
        return Response(friend, 201 if is_new else 200)


class FriendView(ApiView):
    @operation("remove_friend", {204: None}, permission=IsPlayer)
    def delete(self, request: Request, player_id: str) -> Response:
        """Withdraw or decline a request, or end a friendship."""
        friendships.end_friendship(self.caller, player_id)
        return Response(status=204)


class FriendCodeView(ApiView):
    @operation("replace_friend_code", {200: Me}, permission=IsPlayer)
    def post(self, request: Request) -> Response:
        """Get a new friend code. The old one stops working."""
        self.read_nothing()
        return Response(replace_friend_code(self.caller))


class FriendshipView(ApiView):
    @operation("set_friendship", {204: None}, permission=ManagesPlayers)
    def put(self, request: Request, player_id: str, friend_id: str) -> Response:
        """Make two players friends, without asking or telling them."""
        self.read_nothing()
        friendships.set_friendship(self.caller, player_id, friend_id)
        return Response(status=204)

    @operation("remove_friendship", {204: None}, permission=ManagesPlayers)
    def delete(self, request: Request, player_id: str, friend_id: str) -> Response:
        """End two players' friendship."""
        friendships.remove_friendship(self.caller, player_id, friend_id)
        return Response(status=204)
