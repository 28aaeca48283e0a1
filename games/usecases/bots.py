"""Bots' turns."""

from random import Random

from engine.bots import BotLevel, finish_turn
from engine.tables import get_bot
from games import journal, replays
from games.models import Game, Work
from games.replays import Replayed
from games.shapes.log import Actor


def play_bot_turn(game_pk: int) -> None:
    """Think outside the lock, and write only if the game has not changed meanwhile."""
    row = Game.objects.filter(pk=game_pk, work=Work.BOT_TURN).first()
    if row is None:
        return
    seen = replays.load(row)
    level = BotLevel(get_bot(seen.state.table.seats[seen.state.position.seat]) or "")
    entries = finish_turn(seen.state, level, _seed_chance(seen))
    with journal.open_by_pk(game_pk) as game:
        # Otherwise, whoever changed the game has sent for whatever it needs next.
        if game.state.version == seen.state.version:
            game.append(Actor.BOT, *entries)


def _seed_chance(game: Replayed) -> Random:
    """Never from the deck's seed. Scripted games share theirs, so that their bots repeat."""
    table = "scripted" if game.state.setup.cards else game.game.public_id
    return Random(f"{table}:{game.state.turn.number}")
