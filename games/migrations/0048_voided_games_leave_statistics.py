"""Take the games that were voided earlier out of their players' totals."""

from typing import Any

from django.db import migrations
from django.db.models import Count, F, Q


def correct_tallies(apps: Any, schema_editor: Any) -> None:
    standings = apps.get_model("games", "Standing").objects
    seats = apps.get_model("games", "Seat").objects.filter(game__not_counted="voided")
    for player, number, result in seats.values_list("player", "number", "game__result"):
        score = result["seats"][number]
        golds = {"all": score["gold"]} | {line["goal"]: line["gold"] for line in score["lines"]}
        for standing in standings.filter(player=player):
            for name, gold in golds.items():
                games, wins, total = standing.tallies.pop(name, (0, 0, 0))
                if games > 1:
                    standing.tallies[name] = (games - 1, wins - (score["rank"] == 1), total - gold)
            standing.save(update_fields=["tallies"])


def correct_rated_games(apps: Any, schema_editor: Any) -> None:
    changes = apps.get_model("games", "RatingChange").objects
    voided = changes.filter(Q(gain_removed=True) | Q(loss_returned=True))
    in_seasons = voided.filter(ladder__status__in=["open", "closing"])
    for model, rows, columns in (
        ("Standing", voided, ["player"]),
        ("LadderStanding", in_seasons, ["player", "ladder"]),
    ):
        for whose in rows.values(*columns).annotate(games=Count("game_uuid", distinct=True)):
            left = F("rated_games") - whose.pop("games")
            apps.get_model("games", model).objects.filter(**whose).update(rated_games=left)


class Migration(migrations.Migration):
    dependencies = [("games", "0047_erased_ids_and_successions")]

    operations = [migrations.RunPython(correct_tallies), migrations.RunPython(correct_rated_games)]
