"""Reading ladders."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Count

from games.accounts.callers import Caller
from games.common.enums import TicketStatus
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.ladders import shapes
from games.models import App, Ladder, LadderStanding, Ticket
from games.ratings import ranks, seasons
from games.ratings.shapes import Rating
from games.ratings.standings import list_rating_facts


def find_ladder(app: App, slug: str, season: int | None = None) -> Ladder:
    return seasons.find_ladder(app, shapes.LadderPath.read({"slug": slug}).slug, season)


def get_ladder(caller: Caller, slug: str) -> shapes.Ladder:
    return _present_all(caller, [find_ladder(caller.app, slug)])[0]


def list_ladders(caller: Caller, query: PageQuery) -> Slice[shapes.Ladder]:
    page: Slice[Any] = slice_by_pk(caller.app.ladders.filter(is_newest=True), query)
    return replace(page, items=_present_all(caller, page.items))


def _present_all(caller: Caller, rows: Sequence[Ladder]) -> list[shapes.Ladder]:
    tickets = Ticket.objects.filter(ladder__in=rows, status=TicketStatus.WAITING)
    waiting = dict(tickets.values_list("ladder").annotate(Count("pk")))
    rated = LadderStanding.objects.filter(ladder__in=rows, rating__isnull=False)
    own: Any = ranks.with_ladder_rank(rated.filter(player=caller.player)) if caller.player else ()
    standings = {s.ladder_id: Rating(rank=s.rank, **list_rating_facts(s)) for s in own}
    return [
        shapes.Ladder.model_validate(
            vars(row)
            | {
                "status": row.status_now,
                "visibility": row.get_visibility(caller.app),
                "expansions": row.expansions or [],
                "repeats_monthly": bool(row.repeats_from),
                "waiting": waiting.get(row.pk, 0),
                "standing": standings.get(row.pk),
            }
        )
        for row in rows
    ]
