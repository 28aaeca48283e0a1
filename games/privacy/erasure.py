"""Erasing a player."""

from django.db import transaction
from django.db.models import Q

from games.accounts import erased_ids, former_identities
from games.accounts.callers import Caller
from games.accounts.shapes.players import PlayerPath
from games.accounts.tokens import revoke_all
from games.common.batches import BATCH
from games.common.enums import Actor, EventType
from games.events import outbox
from games.models import (
    Challenge,
    Delivery,
    Friendship,
    InvitationNote,
    Player,
    PushChoice,
    Recipient,
    Sighting,
)
from games.moderation.reports import drop_evidence
from games.moderation.withdrawal import withdraw
from games.offline.uploads import select_uploads
from games.tables.retention import delete_games

# These go back to what a new row has.
_PERSONAL = (
    *("external_id", "name", "birth_date", "avatar", "country", "expansions"),
    *("friends_only", "incognito", "friend_code", "vacation_until"),
    *("ban_reason", "mute_reason"),
)


def erase_player(caller: Caller, player_id: str) -> None:
    player = caller.app.players.filter(external_id=PlayerPath.read({"id": player_id}).id).first()
    if player:
        erase(player, Actor.APP)


def erase_me(caller: Caller) -> None:
    erase(caller.me, Actor.PLAYER)


@transaction.atomic
def erase(player: Player, by: Actor) -> None:
    """The row stays, nameless, so that opponents keep their games. The id is free again."""
    before = withdraw(player, by, **{name: getattr(Player(), name) for name in _PERSONAL})
    former_identities.remember(before, player.identities.all())
    erased_ids.remember(before)
    # In case they come back. Their birth date goes, and only the fact stays.
    Player.objects.filter(pk=player.pk).update(restricted_by_app=before.is_restricted)
    revoke_all(player)
    _cancel_deliveries(player)
    player.reports_made.update(comment="")
    drop_evidence(player.reports.all())
    player.attempts.update(lead=None, gold=None)
    for rows in (
        player.identities.all(),
        player.messages.all(),
        player.attempts.filter(challenge__status__in=Challenge.OVER),
        player.blocks.all(),
        player.bests.all(),
        player.milestones.all(),
        player.data.all(),
        player.vacations.all(),
        Friendship.of(player),
        PushChoice.objects.filter(player=player),
        Sighting.objects.filter(player=player),
        Recipient.objects.filter(player=player),
        InvitationNote.objects.filter(Q(sender=player) | Q(receiver=player)),
    ):
        rows.delete()
    delete_games(list(select_uploads(player).values_list("pk", flat=True)))
    former_identities.drop_unclaimed(before)
    outbox.publish_about_player(EventType.PLAYER_ERASED, before)


def _cancel_deliveries(player: Player) -> None:
    """Delete the deliveries of the player's messages.

    A delivery that a worker has already taken is sent without its message.
    """
    said = Delivery.objects.filter(
        game__in=player.messages.values("game"), type=EventType.MESSAGE_SENT
    )
    rows = said.select_for_update(skip_locked=True).values_list("pk", "details")
    pks = [pk for pk, details in rows if details.get("player") == player.pk]
    for start in range(0, len(pks), BATCH):
        Delivery.objects.filter(pk__in=pks[start : start + BATCH]).delete()
