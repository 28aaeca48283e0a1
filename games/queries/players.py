from games import access, present
from games.access import Caller
from games.shapes.fields import Id
from games.shapes.players import App, Me, Player


def get_player(caller: Caller, player_id: str) -> Player:
    return present.player(access.find_player(caller.app, player_id))


def get_me(caller: Caller) -> Me:
    player = present.player(caller.player)
    app = App(id=Id(caller.app.slug), name=caller.app.name)
    return Me(id=player.id, name=player.name, app=app, scope=caller.scope)
