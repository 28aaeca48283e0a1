"""Opening a challenge early, cancelling it, and disqualifying a player."""

from django.db import transaction
from django.utils import timezone

from games.accounts import access
from games.accounts.callers import Caller
from games.accounts.erased_ids import find_holders
from games.challenges import shapes
from games.challenges.reading import get_challenge, get_status
from games.challenges.running import run_challenge
from games.common.enums import ChallengeStatus, EventType
from games.common.errors import Code, Problem
from games.common.locks import lock_row
from games.events import outbox
from games.events.disqualifying import publish_disqualification
from games.models import Challenge, Player


def cancel_challenge(caller: Caller, challenge_id: str) -> shapes.Challenge:
    cancel(access.find_own(caller, Challenge.objects.all(), challenge_id))
    return get_challenge(caller, challenge_id)


def disqualify_player(caller: Caller, challenge_id: str, player_id: str) -> shapes.Challenge:
    challenge = access.find_own(caller, Challenge.objects.all(), challenge_id)
    disqualify(challenge, player_id)
    return get_challenge(caller, challenge_id)


def start(challenge: Challenge) -> None:
    with lock_row(Challenge, challenge.pk) as row:
        if get_status(row) is not ChallengeStatus.SCHEDULED:
            raise _refuse_status(row, "be started")
        row.opens_at = row.due_at = timezone.now()
        row.save()


def cancel(challenge: Challenge) -> None:
    """A worker then aborts its running games. Cancelling again changes nothing."""
    with lock_row(Challenge, challenge.pk) as row:
        if row.status == ChallengeStatus.CLOSED:
            raise _refuse_status(row, "be cancelled")
        if row.status != ChallengeStatus.CANCELLED:
            row.status, row.due_at = ChallengeStatus.CANCELLED, timezone.now()
            row.save()
            about = outbox.Details(challenge=str(row.public_id))
            outbox.publish(row.app_id, EventType.CHALLENGE_CANCELLED, [], about)
            run_challenge.delay_on_commit(row.pk)


def find_entered(challenge: Challenge, player_id: str) -> list[Player]:
    """An erased player may have no attempt any more, since erasure takes it out of the ranking."""
    holders = find_holders(challenge.app, player_id, pointer="/player")
    attempts = challenge.attempts.filter(player__in=holders).select_related("player")
    if not attempts and all(player.external_id for player in holders):
        raise Problem(Code.NOT_FOUND, "This player has made no attempt.", pointer="/player")
    return [attempt.player for attempt in attempts]


@transaction.atomic
def disqualify(challenge: Challenge, player_id: str) -> list[Player]:
    """Gives whom it took out."""
    disqualified = []
    for player in find_entered(challenge, player_id):
        if challenge.attempts.filter(player=player, disqualified=False).update(disqualified=True):
            publish_disqualification(player, player_id, {"challenge": str(challenge.public_id)})
            disqualified.append(player)
    return disqualified


def _refuse_status(row: Challenge, what: str) -> Problem:
    detail = f"This challenge is {get_status(row)}, so it can't {what}."
    return Problem(Code.CHALLENGE_NOT_OPEN, detail, status=get_status(row))
