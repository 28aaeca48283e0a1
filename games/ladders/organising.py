"""What an app or an operator does with a ladder. An app's lock comes before a ladder's."""

from datetime import UTC, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.accounts.access import require_public_api
from games.accounts.callers import Caller, lock_app, lock_player
from games.accounts.erased_ids import find_holders
from games.common.enums import EventType, LadderStatus, TicketStatus, Visibility
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.common.locks import lock_row
from games.common.time_zones import name_offset
from games.events.disqualifying import publish_disqualification
from games.events.outbox import Details
from games.ladders import reading, shapes
from games.ladders.running import (
    TERMS,
    announce,
    cancel_tickets,
    find_next_end,
    refuse_status,
    start_next_season,
)
from games.models import App, Ladder, Player, Seat
from games.ratings import ranks, seasons
from games.rulebook.checks import require_opt_in


@transaction.atomic
def put_ladder(app: App, slug: str, request: shapes.LadderInput) -> tuple[Ladder, bool]:
    """Change the newest season, or begin a new one if that has ended. Says whether it is new."""
    slug = shapes.LadderPath.read({"slug": slug}).slug
    require_opt_in(app, request.expansions, "/expansions")
    if request.visibility is Visibility.PUBLIC:
        require_public_api(app, pointer="/visibility")
    ladders, now = lock_app(app).ladders, timezone.now()
    newest = ladders.select_for_update(no_key=True).filter(slug=slug).order_by("season").last()
    fields = request.model_dump(exclude={"repeats_monthly"})
    fields["ends_at"] = request.ends_at and request.ends_at.astimezone(UTC)
    fields["repeats_from"] = fields["ends_at"] if request.repeats_monthly else None
    fields["time_zone"] = _choose_zone(request, newest)
    if fields["repeats_from"]:
        # The same request can then be sent again in a later month, and changes nothing.
        fields["ends_at"] = find_next_end(fields["repeats_from"], now, fields["time_zone"])
    is_past = fields["ends_at"] is not None and fields["ends_at"] <= now
    if newest and not newest.has_ended:
        _refuse_past_end(newest, request)
        _change(newest, fields)
        return newest, False
    if newest and is_past:
        ladders.filter(pk=newest.pk).update(name=request.name)
        return newest, False
    if is_past:
        raise Problem(Code.INVALID_REQUEST, "This time has passed.", pointer="/ends_at")
    still_open = ladders.filter(status=LadderStatus.OPEN).exclude(slug=slug)
    check_quota(still_open, "ladders that have not ended", settings.KINGDOM_MAX_CONTESTS)
    return start_next_season(app, slug, fields), True


def _refuse_past_end(running: Ladder, request: shapes.LadderInput) -> None:
    """A mistyped year must not end a season. A monthly ladder takes an end that it has had."""
    given, first = request.ends_at, running.repeats_from
    if given is None or given > timezone.now():
        return
    if request.repeats_monthly and first:
        just_before = given - timedelta.resolution
        if find_next_end(first, just_before, running.time_zone) == given:
            return
    detail = "This time has passed. To end the season now, use POST /ladders/{slug}/end."
    raise Problem(Code.INVALID_REQUEST, detail, pointer="/ends_at")


def _choose_zone(request: shapes.LadderInput, newest: Ladder | None) -> str:
    given = request.ends_at
    # Kingdom shows times in UTC, so an end that is sent back unchanged says nothing of its zone.
    if newest and given and given == newest.ends_at and not given.utcoffset():
        return request.time_zone or newest.time_zone
    return request.time_zone or (name_offset(given) if given else "UTC")


def _change(ladder: Ladder, fields: dict[str, Any]) -> None:
    if any((getattr(ladder, name) or None) != (fields[name] or None) for name in TERMS):
        cancel_tickets(ladder)
    if ladder.season > 1 and fields["repeats_from"]:
        # A later season started when the one before it ended.
        fields["starts_at"] = ladder.starts_at
    if ladder.repeats_from and fields["repeats_from"] == ladder.ends_at:
        # The end is unchanged. If it falls in a short month, it must not move all later ends.
        fields["repeats_from"] = ladder.repeats_from
    Ladder.objects.filter(pk=ladder.pk).update(**fields, due_at=fields["ends_at"])


def start(ladder: Ladder) -> None:
    with lock_row(Ladder, ladder.pk) as row:
        if row.status_now is not LadderStatus.SCHEDULED:
            raise refuse_status(row, "be started")
        row.starts_at = timezone.now()
        row.save()


def end_season(caller: Caller, slug: str, request: shapes.SeasonInput) -> shapes.Ladder:
    end(reading.find_ladder(caller.app, slug, request.season))
    return reading.get_ladder(caller, slug)


def end(ladder: Ladder) -> None:
    """A worker then closes it, and starts a monthly ladder's next. Ending again changes nothing."""
    with lock_row(Ladder, ladder.pk) as row:
        if row.status_now in (LadderStatus.SCHEDULED, LadderStatus.CANCELLED):
            raise refuse_status(row, "be ended")
        if not row.has_ended:
            row.ends_at = row.due_at = timezone.now()
            row.save()


def cancel(ladder: Ladder) -> None:
    """Its running games go on, but count only for the overall rating. No season follows."""
    with lock_row(Ladder, ladder.pk) as row:
        if row.status == LadderStatus.FINISHED:
            raise refuse_status(row, "be cancelled")
        if row.status != LadderStatus.CANCELLED:
            row.status, row.due_at = LadderStatus.CANCELLED, None
            row.save()
            cancel_tickets(row)
            announce(row, EventType.LADDER_CANCELLED)


def disqualify_player(
    caller: Caller, slug: str, request: shapes.SeasonDisqualification
) -> shapes.Ladder:
    ladder = reading.find_ladder(caller.app, slug, request.season)
    disqualify(ladder, request.player)
    return reading.get_ladder(caller, slug)


def find_entered(ladder: Ladder, player_id: str) -> list[Player]:
    """All who have had this id, if one of them has asked for a game in this season."""
    holders = find_holders(ladder.app, player_id, pointer="/player")
    # Old tickets are deleted, and only a rated game leaves a standing.
    seats = Seat.objects.filter(game__ladder=ladder.slug, game__season=ladder.season)
    traces = (ladder.standings.all(), ladder.tickets.all(), seats)
    if not any(rows.filter(player__in=holders).exists() for rows in traces):
        raise Problem(Code.NOT_FOUND, "This player has not entered.", pointer="/player")
    return holders


def disqualify(ladder: Ladder, player_id: str) -> list[Player]:
    """From this one season. Their opponents keep what they won or lost. Gives whom it took out."""
    disqualified = []
    for player in find_entered(ladder, player_id):
        with lock_row(Ladder, ladder.pk) as row:
            waiting = row.tickets.filter(player=player, status=TicketStatus.WAITING)
            waiting.update(status=TicketStatus.CANCELLED)
            standing = seasons.find_standing(row, lock_player(player))
            if not standing.disqualified:
                standing.disqualified = True
                ranks.relist([standing])
                standing.save()
                season = Details(ladder=row.slug, season=row.season)
                publish_disqualification(player, player_id, season)
                disqualified.append(player)
    return disqualified
