"""Finding an erased player by the id that they had, so that a cheat can't escape by leaving."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.callers import find_player
from games.accounts.keyed_hashes import list_hashes, make_hash
from games.accounts.shapes.players import PlayerPath
from games.accounts.successions import note_succession
from games.models import App, ErasedId, Player

KEPT = timedelta(days=30)


def remember(player: Player) -> None:
    """For a player as they were before their erasure."""
    if player.external_id:
        digest = make_hash(_qualify(player.app_id, player.external_id))
        ErasedId.objects.create(player=player, digest=digest)


def find_holders(app: App, player_id: str, *, pointer: str | None = None) -> list[Player]:
    """Whoever has this id, and all who were erased with it lately.

    A backend gives a returning user the id that they had, which must not hide their earlier games.
    """
    checked = PlayerPath.read({"id": player_id}).id
    if erased := list(_select_erased(app.pk, checked)):
        return [*erased, *app.players.filter(external_id=checked)]
    return [find_player(app, player_id, pointer=pointer)]


def recognise(new: Player, *, is_age_known: bool) -> None:
    """For a player whom a backend has just created, perhaps under an erased player's id.

    A child stays restricted, unless the backend has said otherwise.
    """
    if old := _select_erased(new.app_id, str(new)).last():
        note_succession(old, new)
        if old.is_restricted and not is_age_known:
            new.restricted_by_app = True
            new.save(update_fields=["restricted_by_app"])


def select_expired() -> QuerySet[ErasedId]:
    return ErasedId.objects.filter(created_at__lt=timezone.now() - KEPT)


def _select_erased(app_pk: int, player_id: str) -> QuerySet[Player]:
    return Player.objects.filter(
        erased_id__digest__in=list_hashes(_qualify(app_pk, player_id)),
        erased_id__created_at__gte=timezone.now() - KEPT,
    ).order_by("pk")


def _qualify(app_pk: int, player_id: str) -> str:
    return f"player {player_id} of app {app_pk}"
