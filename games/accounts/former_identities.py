"""Keeping a player from shedding a sanction by deleting or unlinking their account.

The sanctions stay on the player's row, which is nameless after an erasure. A keyed hash of the
provider's account points to that row, so that whoever comes back with the account gets them too.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.accounts.id_tokens import Subject
from games.common.enums import LadderStatus, ReportStatus, TournamentStatus
from games.common.errors import Code, Problem
from games.models import (
    Attempt,
    Block,
    Challenge,
    Entrant,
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
    """Nothing is kept of a player who has no sanction."""
    if _has_sanctions(player):
        facts = {"player": player, "created_at": timezone.now()}
        for identity in identities:
            FormerIdentity.objects.update_or_create(facts, digest=_hash(identity.digest))


def restore_sanctions(player: Player, subject: Subject) -> None:
    """Give a locked player the sanctions of an account that they have just linked."""
    digests = {_hash(subject.digest), _hash(subject.digest_without_tenant)}
    for former in FormerIdentity.objects.filter(digest__in=digests).select_related("player"):
        if former.player.banned_at:
            raise Problem(Code.BANNED, "This account belonged to a player who is banned.")
        if former.player != player:
            _copy_sanctions(former.player, player)
        _forget(former)


def forget_expired() -> None:
    expired = FormerIdentity.objects.filter(created_at__lt=timezone.now() - KEPT)
    for former in expired.select_related("player")[:MAX_FORGOTTEN_AT_ONCE]:
        with transaction.atomic():
            # Unlinking the account again may have renewed the row meanwhile.
            if expired.select_for_update().filter(pk=former.pk).first():
                _forget(former)


def drop_unclaimed_sanctions(erased: Player) -> None:
    """Delete what was kept of an erased player, unless an account still leads to them."""
    if not erased.former_identities.exists():
        Block.objects.filter(blocked=erased).delete()
        erased.reports.exclude(status=ReportStatus.OPEN).delete()
        erased.attempts.all().delete()


def _forget(former: FormerIdentity) -> None:
    former.delete()
    if former.player.external_id is None:
        drop_unclaimed_sanctions(former.player)


def _has_sanctions(player: Player) -> bool:
    return bool(
        player.banned_at
        or player.muted_at
        or Block.objects.filter(blocked=player).exists()
        or player.reports.exists()
        or _select_unclosed_attempts(player).exists()
        or _select_walkouts(player).exists()
        or _select_barred_seasons(player).exists()
        or _select_barred_entries(player).exists()
    )


def _copy_sanctions(old: Player, new: Player) -> None:
    if old.muted_at and not new.is_muted_beyond(old.muted_until):
        new.muted_at, new.muted_until = new.muted_at or old.muted_at, old.muted_until
        new.mute_reason = old.mute_reason
        new.save(update_fields=["muted_at", "muted_until", "mute_reason"])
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


def _hash(digest: str) -> str:
    """Keyed, so that the database alone can't tell whether a given account was ever here."""
    return salted_hmac("games.former_identities", digest, algorithm="sha256").hexdigest()
