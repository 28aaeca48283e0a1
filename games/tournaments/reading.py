"""Reading tournaments."""

from typing import Any

from django.db.models import Exists, Func, OuterRef, QuerySet, Subquery

from games.accounts import access
from games.accounts.callers import Caller
from games.common.paging import Slice, slice_by_pk
from games.models import Entrant, Tournament
from games.tournaments import shapes


def find_tournament(caller: Caller, tournament_id: str) -> Tournament:
    return access.find_own(caller, Tournament.objects.all(), tournament_id)


def get_tournament(caller: Caller, tournament_id: str) -> shapes.Tournament:
    return _present(access.find_own(caller, _select(caller), tournament_id))


def list_tournaments(caller: Caller, query: shapes.TournamentsQuery) -> Slice[shapes.Tournament]:
    rows = _select(caller)
    if query.status:
        rows = rows.filter(status=query.status)
    if query.joined:
        entered = Entrant.objects.filter(player=caller.player, withdrawn_at=None)
        rows = rows.filter(pk__in=entered.values("tournament"))
    return slice_by_pk(rows, query).map(_present)


def _select(caller: Caller) -> QuerySet[Tournament]:
    entered = Entrant.objects.filter(tournament=OuterRef("pk"), withdrawn_at=None)
    return Tournament.objects.filter(app=caller.app).annotate(
        players=Subquery(entered.values(count=Func("pk", function="COUNT"))),
        joined=Exists(entered.filter(player=caller.player)),
    )


def _present(row: Any) -> shapes.Tournament:
    facts = {name: getattr(row, name) for name in shapes.Tournament.model_fields}
    return shapes.Tournament.model_validate(facts | {"id": str(row.public_id)})
