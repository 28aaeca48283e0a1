"""Giving a scenario's game its stars, and keeping each player's best."""

from engine.stars import award_stars
from engine.state import State
from games.accounts.callers import lock_player
from games.models import Game, Player
from games.play.journal import Journal


def note_result(journal: Journal) -> None:
    """For a game being scored."""
    if journal.game.scenario and (player := journal.seats[0].player):
        give_stars(journal.game, journal.state, player)


def give_stars(game: Game, state: State, player: Player) -> None:
    """For a game of a scenario that has ended, here or offline. The caller stores the game."""
    terms = game.scenario
    earned = award_stars(state, terms["stars"], must_win=terms.get("must_win", False))
    terms["earned"] = earned.stars if earned else 0
    if earned is None or lock_player(player).external_id is None:
        return
    best, _ = player.bests.get_or_create(slug=terms["slug"], defaults=earned._asdict())
    if earned > (best.stars, best.gold):
        player.bests.filter(pk=best.pk).update(**earned._asdict())
