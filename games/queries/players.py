from games import access, present
from games.access import Caller
from games.queries.paging import slice_by_pk
from games.shapes.apps import App
from games.shapes.fields import Id
from games.shapes.pages import PageQuery, Slice
from games.shapes.players import Me, PlayerDetails


def get_player(caller: Caller, player_id: str) -> PlayerDetails:
    return present.player_details(access.find_player(caller.app, player_id), caller)


def get_me(caller: Caller) -> Me:
    player = present.player(caller.player)
    app = App(id=Id(caller.app.slug), name=caller.app.name)
    return Me(id=player.id, name=player.name, app=app, scope=caller.scope, guest=caller.is_guest)


def list_players(caller: Caller, query: PageQuery) -> Slice[PlayerDetails]:
    access.require_app(caller, "list its players")
    return slice_by_pk(
        caller.app.players.exclude(external_id=None),
        query,
        lambda row: present.player_details(row, caller),
    )
