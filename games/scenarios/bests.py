"""Giving a scenario's game its stars, and keeping each player's best."""

from engine.names import EndReason
from games.accounts.callers import lock_player
from games.play.journal import Journal


def note_result(journal: Journal) -> None:
    """For a game being scored. It earns stars only if its player played it to the end."""
    game, table, player = journal.game, journal.state.table, journal.seats[0].player
    if not (game.scenario and player):
        return
    game.scenario["earned"] = 0
    if table.end_reason is not EndReason.COMPLETED or table.seats[0].bot:
        return
    gold = game.result["seats"][0]["gold"]
    game.scenario["earned"] = stars = sum(gold >= needed for needed in game.scenario["stars"])
    if lock_player(player).external_id is None:
        return
    result = {"stars": stars, "gold": gold}
    best, _ = player.bests.get_or_create(slug=game.scenario["slug"], defaults=result)
    if (stars, gold) > (best.stars, best.gold):
        player.bests.filter(pk=best.pk).update(**result)
