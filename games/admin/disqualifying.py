"""What the pages of ladders, challenges and tournaments share: ranking and disqualifying."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db.models import Model, QuerySet
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.admin.base import link_to_player, list_lines, tabulate
from games.admin.forms import Confirmation
from games.admin.operations import CreatingAdmin, Done, operation, skip_if
from games.admin.wording import word_problem
from games.challenges import repairs
from games.common.enums import Actor
from games.common.errors import Problem
from games.ladders import organising as ladders
from games.models import Challenge, Ladder, Player, Tournament
from games.operations.history import name_player, write_disqualification
from games.tournaments import organising as tournaments

Contest = Challenge | Ladder | Tournament
LEADERS_SHOWN = 50
PLAYERS_SHOWN = 200


class PlayerForm(Confirmation):
    """It comes back with the player's name, and is valid only once that has been shown."""

    player = forms.CharField(
        label="The player's id", help_text="The standings show it in brackets."
    )
    named = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, rows: Mapping[Contest, str], data: Any) -> None:
        super().__init__(rows, data and data.copy())
        self.question, self.button = "", "Find the player"

    def clean_player(self) -> str:
        player_id: str = self.cleaned_data["player"]
        try:
            players = _find_entered(self.rows[0], player_id)
        except Problem as problem:
            raise forms.ValidationError(word_problem(problem)) from None
        self.question, self.button = f"Disqualify {_name_all(players)}?", "Confirm"
        return player_id

    def is_valid(self) -> bool:
        if not super().is_valid():
            return False
        # The next request then says which question it answers.
        data: Any = self.data
        data["named"] = self.question
        return bool(self.cleaned_data["named"] == self.question)

    def get_arguments(self) -> dict[str, Any]:
        return {"player_id": self.cleaned_data["player"]}


class ContestAdmin(CreatingAdmin):
    list_select_related = ("app",)
    sortable_by = ()
    # The relation whose rows have a `player`, and say whether they are `disqualified`.
    entries: ClassVar[str]

    def disqualified(self, row: Contest) -> SafeString:
        return _list_players(getattr(row, self.entries).filter(disqualified=True))

    @admin.display(description="left out for a ban")
    def banned(self, row: Contest) -> SafeString:
        return _list_players(self.select_banned(row).filter(disqualified=False))

    def select_banned(self, row: Any) -> QuerySet[Any]:
        entries: QuerySet[Any] = getattr(row, self.entries)
        return entries.filter(player__banned_at__isnull=False)

    @operation(
        "Disqualify a player",
        "The player is taken out of the ranking. There is no way back.",
        form=PlayerForm,
        most=1,
    )
    def disqualify(self, row: Contest, player_id: str) -> Done:
        players = _disqualify(row, player_id)
        skip_if(not players, "They are out of its ranking already.")
        own = f"Disqualify from the {self.opts.verbose_name} {row}"
        history: list[tuple[Model, str]] = []
        for player in players:
            history += [(player, own), (row, write_disqualification(player))]
        return Done(f"The ranking no longer has {_name_all(players)}.", history)


def tabulate_ranking(
    order: str, heads: Iterable[str], rows: Sequence[Iterable[object]]
) -> SafeString:
    """A table of places, and how they are ordered."""
    table = tabulate(("Rank", "Player", *heads), rows)
    return format_html('{}<p class="quiet">{}</p>', table, order) if rows else table


def _find_entered(row: Contest, player_id: str) -> list[Player]:
    match row:
        case Challenge():
            return repairs.find_entered(row, player_id)
        case Ladder():
            return ladders.find_entered(row, player_id)
        case Tournament():
            return tournaments.find_entered(row, player_id)


def _disqualify(row: Contest, player_id: str) -> list[Player]:
    match row:
        case Challenge():
            return repairs.disqualify(row, player_id)
        case Ladder():
            return ladders.disqualify(row, player_id)
        case Tournament():
            return tournaments.disqualify(row, player_id, Actor.OPERATOR)


def _name_all(players: list[Player]) -> str:
    """Several can have had one id, and an erased player's attempt may be gone."""
    return " and ".join(map(name_player, players or [Player()]))


def _list_players(entries: QuerySet[Any]) -> SafeString:
    newest = entries.select_related("player").order_by("-pk")[:PLAYERS_SHOWN]
    return list_lines(link_to_player(entry.player) for entry in newest)
