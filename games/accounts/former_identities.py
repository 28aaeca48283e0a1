"""Keeping a player from shedding a sanction by deleting or unlinking their account.

The sanctions stay on the player's row, which is nameless after an erasure. A keyed hash of the
provider's account points to that row, so that whoever comes back with the account gets them too.
A child's restriction and the limit on pairs follow the account in the same way.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from games.accounts import erased_ids, successions
from games.accounts.id_tokens import Subject
from games.accounts.keyed_hashes import list_hashes, make_hash
from games.accounts.restriction import withdraw_friend_requests
from games.common.enums import LadderStatus, ReportStatus, TournamentStatus
from games.common.errors import Code, Problem
from games.models import (
    Attempt,
    Block,
    Challenge,
    Entrant,
    ErasedId,
    FormerIdentity,
    Identity,
    LadderStanding,
    Player,
    RatingCount,
    Standing,
)

KEPT = timedelta(days=365)
# In each run of the pruning task.
MAX_FORGOTTEN_AT_ONCE = 1000


def remember(player: Player, identities: Iterable[Identity]) -> None:
    """Nothing is kept of a player who has neither a sanction nor a recent rated game."""
    has_sanctions = _has_sanctions(player)
    if has_sanctions or successions.has_results(player, within=erased_ids.KEPT):
        facts = {"player": player, "created_at": timezone.now(), "has_sanctions": has_sanctions}
        for identity in identities:
            FormerIdentity.objects.update_or_create(facts, digest=make_hash(identity.digest))


def restore_sanctions(player: Player, subject: Subject, *, default_name: str) -> None:
    """Give a locked player the sanctions of an account that they have just linked."""
    digests = list_hashes(subject.digest, subject.digest_without_tenant)
    for former in FormerIdentity.objects.filter(digest__in=digests).select_related("player"):
        if former.player.banned_at:
            raise Problem(Code.BANNED, "This account belonged to a player who is banned.")
        if former.player != player:
            _copy_limits_on_speech(former.player, player, default_name)
            _copy_sanctions(former.player, player)
            successions.note_succession(former.player, player)
        _forget(former)


def forget_expired() -> None:
    successions.select_expired().delete()
    now = timezone.now()
    is_old = Q(created_at__lt=now - KEPT)
    is_old |= Q(created_at__lt=now - erased_ids.KEPT, has_sanctions=False)
    for expired in (erased_ids.select_expired(), FormerIdentity.objects.filter(is_old)):
        for row in expired.select_related("player")[:MAX_FORGOTTEN_AT_ONCE]:
            with transaction.atomic():
                # Unlinking the account again may have renewed the row meanwhile.
                if expired.select_for_update().filter(pk=row.pk).first():
                    _forget(row)


def drop_unclaimed(erased: Player) -> None:
    """Delete what was kept of an erased player, unless their account or id still needs it."""
    has_account = erased.former_identities.exists()
    has_id = ErasedId.objects.filter(player=erased).exists()
    if not has_account:
        Block.objects.filter(blocked=erased).delete()
        erased.reports.exclude(status=ReportStatus.OPEN).delete()
        erased.attempts.all().delete()
    # These lead voiding to games that have been deleted.
    if not (has_id and erased.banned_at):
        erased.rating_changes.all().delete()
    if not (has_account or has_id):
        Player.objects.filter(pk=erased.pk).update(restricted_by_app=False)


def _forget(row: FormerIdentity | ErasedId) -> None:
    player = row.player
    row.delete()
    if player.external_id is None:
        drop_unclaimed(player)


def _has_sanctions(player: Player) -> bool:
    return bool(
        player.banned_at
        or _may_not_choose_name(player)
        or Block.objects.filter(blocked=player).exists()
        or player.reports.exists()
        or _select_unclosed_attempts(player).exists()
        or _select_walkouts(player).exists()
        or _select_barred_seasons(player).exists()
        or _select_barred_entries(player).exists()
    )


def _may_not_choose_name(player: Player) -> bool:
    return bool(player.muted_at or player.is_name_held or player.is_restricted)


def _copy_sanctions(old: Player, new: Player) -> None:
    for block in Block.objects.filter(blocked=old).exclude(blocker=new):
        Block.objects.get_or_create(blocker_id=block.blocker_id, blocked=new)
    if old.external_id is None:
        old.reports.update(player=new)
    # They have seen these deals, so they get no other attempt, and no rank for one that they made.
    for attempt in _select_unclosed_attempts(old).filter(is_practice=False):
        unranked = {"is_practice": True, "lead": None, "gold": None}
        new.attempts.update_or_create(
            challenge_id=attempt.challenge_id,
            defaults=unranked,
            create_defaults=unranked | {"game_id": attempt.game_id},
        )
    if standing := _select_walkouts(old).first():
        own, _ = Standing.objects.get_or_create(player=new, app_id=new.app_id)
        own.walkouts = max(own.walkouts, standing.walkouts)
        own.next_match_at = max(filter(None, [own.next_match_at, standing.next_match_at]))
        own.save()
    _copy_disqualifications(old, new)


def _copy_limits_on_speech(old: Player, new: Player, default_name: str) -> None:
    if not _may_not_choose_name(old):
        return
    if old.muted_at and not new.is_muted_beyond(old.muted_until):
        new.muted_at, new.muted_until = new.muted_at or old.muted_at, old.muted_until
        new.mute_reason = old.mute_reason
    new.renamed_until = max(filter(None, [new.renamed_until, old.renamed_until]), default=None)
    if old.is_restricted and not new.is_restricted:
        new.restricted_by_app = True
        withdraw_friend_requests(new)
    # Starting afresh must not be a way to choose a name.
    new.name, new.avatar = default_name, ""
    new.save()


def _copy_disqualifications(old: Player, new: Player) -> None:
    for ladder_pk in _select_barred_seasons(old).values_list("ladder", flat=True):
        own, _ = new.ladder_standings.get_or_create(ladder_id=ladder_pk)
        if own.listed_rating is not None:
            listed = RatingCount.objects.filter(ladder=ladder_pk, rating=own.listed_rating)
            listed.update(players=F("players") - 1)
        own.disqualified, own.listed_rating = True, None
        own.save()
    for entry in _select_barred_entries(old):
        barred = {"disqualified": True, "withdrawn_at": timezone.now()}
        new.entries.update_or_create(tournament_id=entry.tournament_id, defaults=barred)


def _select_barred_seasons(player: Player) -> QuerySet[LadderStanding]:
    return player.ladder_standings.filter(disqualified=True, ladder__status=LadderStatus.OPEN)


def _select_barred_entries(player: Player) -> QuerySet[Entrant]:
    return player.entries.filter(disqualified=True, tournament__status=TournamentStatus.WAITING)


def _select_unclosed_attempts(player: Player) -> QuerySet[Attempt]:
    return player.attempts.exclude(challenge__status__in=Challenge.OVER)


def _select_walkouts(player: Player) -> QuerySet[Standing]:
    return Standing.objects.filter(player=player, next_match_at__gt=timezone.now())
