"""The short codes by which friends find a private table."""

from games.accounts import access
from games.accounts.callers import Caller
from games.common.codes import make_code, tidy_code
from games.models import Game

LENGTH = 8


def assign_code(game: Game) -> None:
    while not game.invite_code:
        code = make_code(LENGTH)
        if not Game.objects.filter(app=game.app, invite_code=code).exists():
            game.invite_code = code


def find_game_id(caller: Caller, typed: str) -> str:
    game = Game.objects.filter(app=caller.app, invite_code=tidy_code(typed)).first()
    if game is None:
        raise access.not_found("invite code")
    return str(game.public_id)
