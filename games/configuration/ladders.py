"""The ladders in a document. Their terms and times are shared, and each app counts its seasons."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.utils import timezone
from pydantic_core import to_jsonable_python

from games.common.enums import LadderStatus
from games.common.time_zones import name_offset
from games.configuration.pointing import pointing_at
from games.configuration.shapes import NamedLadderInput
from games.ladders import organising
from games.ladders.running import find_next_end
from games.ladders.shapes import LadderInput
from games.models import App, Ladder


def describe_ladders(app: App) -> list[dict[str, Any]]:
    return [_describe(app, row) for row in _lock_unended(app)]


def match_ladders(app: App, ladders: Sequence[NamedLadderInput]) -> set[str]:
    """Gives the slugs of those whose running season now ends sooner, or has ended."""
    rows, now = {row.slug: row for row in _lock_unended(app)}, timezone.now()
    ends = {row.pk: row.ends_at for row in rows.values() if row.status_now is LadderStatus.OPEN}
    wanted: dict[str, LadderInput] = {
        ladder.slug: ladder for ladder in ladders if not _is_over(ladder, now)
    }
    for slug, row in list(rows.items()):
        is_postponed = slug in wanted and row.pk in ends and _find_start(wanted[slug], now)
        if slug not in wanted or is_postponed:
            _stop(rows.pop(slug))
    for index, ladder in enumerate(ladders):
        if ladder.slug in wanted:
            with pointing_at(f"/ladders/{index}", f"The ladder {ladder.slug}"):
                _put(app, ladder, rows.get(ladder.slug), now)
    were_running = app.ladders.filter(pk__in=ends)
    return {row.slug for row in were_running if _is_sooner(row.ends_at, ends[row.pk])}


def _lock_unended(app: App) -> list[Ladder]:
    """A monthly ladder goes on, even while its next season waits for a worker to start it."""
    newest = app.ladders.filter(is_newest=True, status=LadderStatus.OPEN)
    rows = newest.select_for_update(no_key=True).order_by("pk")
    unended = [row for row in rows if row.repeats_from or not row.has_ended]
    return sorted(unended, key=lambda row: row.slug)


def _describe(app: App, row: Ladder) -> dict[str, Any]:
    """It has no time that the next month changes, so that a stored document stays true."""
    is_scheduled = row.status_now is LadderStatus.SCHEDULED
    facts = vars(row) | {
        "expansions": row.expansions or [],
        "visibility": row.get_visibility(app),
        "starts_at": row.starts_at if is_scheduled else None,
        "ends_at": row.ends_at if is_scheduled else row.repeats_from or row.ends_at,
        "repeats_monthly": bool(row.repeats_from),
    }
    return {name: to_jsonable_python(facts[name]) for name in NamedLadderInput.model_fields}


def _put(app: App, ladder: NamedLadderInput, row: Ladder | None, now: datetime) -> None:
    if row and _describe(app, row) == ladder.model_dump(mode="json"):
        return
    has_begun = row is not None and row.status_now is LadderStatus.OPEN
    starts_at = row.starts_at if row and has_begun else _find_start(ladder, now)
    first_end = ladder.ends_at if ladder.repeats_monthly else None
    fields = {name: value for name, value in ladder if name != "slug"}
    if first_end:
        zone = ladder.time_zone or name_offset(first_end)
        fields |= {"ends_at": find_next_end(first_end, now, zone), "time_zone": zone}
    stored, _ = organising.put_ladder(app, ladder.slug, LadderInput.model_construct(**fields))
    # Later ends are counted from the first, since this month may be too short for its day.
    app.ladders.filter(pk=stored.pk).update(starts_at=starts_at, repeats_from=first_end)


def _stop(row: Ladder) -> None:
    """A season that has begun gets its final table, and no other follows it."""
    Ladder.objects.filter(pk=row.pk).update(repeats_from=None)
    if row.status_now is LadderStatus.SCHEDULED:
        organising.cancel(row)
    elif row.status_now is LadderStatus.OPEN:
        organising.end(row)


def _is_over(ladder: LadderInput, now: datetime) -> bool:
    return not ladder.repeats_monthly and _is_sooner(ladder.ends_at, now)


def _find_start(ladder: LadderInput, now: datetime) -> datetime | None:
    """Its start, if that is still to come."""
    return ladder.starts_at if ladder.starts_at and ladder.starts_at > now else None


def _is_sooner(end: datetime | None, other: datetime | None) -> bool:
    """None is never."""
    return end is not None and (other is None or end < other)
