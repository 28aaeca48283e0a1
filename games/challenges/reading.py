"""Reading challenges, and one's own attempts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Case, F, Func, OuterRef, Q, QuerySet, Subquery, When
from django.utils import timezone

from engine.chance import commit_to
from engine.formats.setups import describe_setup
from games.accounts import access
from games.accounts.callers import Caller
from games.challenges import shapes
from games.common.enums import ChallengeStatus
from games.common.paging import Slice, slice_by_pk
from games.common.shapes import Id
from games.models import Attempt, Challenge
from games.play.shapes.games import Setup


def get_challenge(caller: Caller, challenge_id: str) -> shapes.Challenge:
    row = access.find_own(caller, Challenge.objects.all(), challenge_id)
    return present_challenges(caller, [row])[0]


def list_challenges(caller: Caller, query: shapes.ChallengesQuery) -> Slice[shapes.Challenge]:
    rows = Challenge.objects.filter(app=caller.app)
    if query.status:
        rows = rows.filter(match_status(query.status))
    page: Slice[Any] = slice_by_pk(rows, query)
    return replace(page, items=present_challenges(caller, page.items))


def present_challenges(caller: Caller, rows: Sequence[Challenge]) -> list[shapes.Challenge]:
    own = (
        present_attempts(caller.player.attempts.filter(challenge__in=rows)) if caller.player else []
    )
    attempts = {attempt.challenge: attempt for attempt in own}
    return [_present(caller, row, attempts.get(Id(str(row.public_id)))) for row in rows]


def present_attempts(attempts: QuerySet[Attempt]) -> list[shapes.Attempt]:
    better = select_ranked().filter(
        is_better(OuterRef("lead"), OuterRef("gold")), challenge=OuterRef("challenge")
    )
    count = Subquery(better.values(count=Func("pk", function="COUNT")))
    rows: Any = attempts.order_by("pk").values(
        "lead",
        "gold",
        "game",
        "disqualified",
        of=F("challenge__public_id"),
        status=F("game__status"),
        practice=F("is_practice"),
        rank=Case(When(lead__isnull=False, disqualified=False, then=count + 1)),
    )
    return [
        shapes.Attempt(
            challenge=Id(str(row["of"])),
            game=Id(str(row["game"])),
            disqualified=row["disqualified"],
            **{name: row[name] for name in ("status", "practice", "rank", "lead", "gold")},
        )
        for row in rows
    ]


def present_par(row: Challenge) -> shapes.Par | None:
    if row.status != ChallengeStatus.CLOSED or row.par_lead is None or row.par_gold is None:
        return None
    return shapes.Par(game=Id(str(row.par_game_id)), lead=row.par_lead, gold=row.par_gold)


def select_ranked() -> QuerySet[Attempt]:
    return Attempt.objects.filter(lead__isnull=False, disqualified=False, player__banned_at=None)


def is_better(lead: Any, gold: Any) -> Q:
    return Q(lead__gte=lead) & (Q(lead__gt=lead) | Q(gold__gt=gold))


def get_status(row: Challenge) -> ChallengeStatus:
    """The status by the clock, so that a challenge opens and closes on time without a worker."""
    now, stored = timezone.now(), ChallengeStatus(row.status)
    if stored in (ChallengeStatus.CLOSING, *Challenge.OVER):
        return stored
    if now >= row.closes_at:
        return ChallengeStatus.CLOSING
    return ChallengeStatus.OPEN if now >= row.opens_at else stored


def match_status(status: ChallengeStatus) -> Q:
    """`get_status` as a condition."""
    if status in Challenge.OVER:
        return Q(status=status)
    now = timezone.now()
    return (
        ~Q(status__in=Challenge.OVER)
        & {
            ChallengeStatus.SCHEDULED: Q(opens_at__gt=now),
            ChallengeStatus.OPEN: Q(opens_at__lte=now, closes_at__gt=now),
            ChallengeStatus.CLOSING: Q(closes_at__lte=now),
        }[status]
    )


def _present(caller: Caller, row: Challenge, attempt: shapes.Attempt | None) -> shapes.Challenge:
    status, setup = get_status(row), row.load_setup()
    is_closed = status is ChallengeStatus.CLOSED
    shows_board = caller.is_app or status is not ChallengeStatus.SCHEDULED
    return shapes.Challenge(
        id=Id(str(row.public_id)),
        name=row.name or None,
        status=status,
        day=row.day,
        created_at=row.created_at,
        opens_at=row.opens_at,
        closes_at=row.closes_at,
        bots=row.bots,
        bots_version=row.bots_version,
        setup=Setup.model_validate(describe_setup(setup, with_script=is_closed))
        if shows_board
        else None,
        commitment=commit_to(setup.seed),
        seed=setup.seed.hex() if is_closed else None,
        par=present_par(row),
        attempt=attempt,
    )
