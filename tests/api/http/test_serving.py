import asyncio
from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from api.http import moves, serving
from api.http.callers import RequestInfo
from api.http.kinds import ORDINARY, Move
from games.clocks import arrivals, outages
from games.common.errors import Code, Problem

SENDER = RequestInfo.from_environ({"HTTP_AUTHORIZATION": "Bearer kd_player_new"})
CHEAP = Move("g", None, is_cheap=True)


@pytest.mark.parametrize(
    ("kind", "is_free"), [(CHEAP, True), (CHEAP._replace(is_cheap=False), False), (ORDINARY, False)]
)
def test_only_the_wait_of_a_move_in_a_batch_is_free(kind, is_free):
    async def wait(*arguments):
        later = timezone.now() + timedelta(seconds=9)
        return arrivals.get_arrival(later) < later

    with mock.patch("api.http.turns.Pool.submit", wait):
        assert asyncio.run(serving.serve(SENDER, bool, kind)) is is_free


@pytest.mark.parametrize(
    ("code", "is_outage"), [(Code.OVERLOADED, True), (Code.RATE_LIMITED, False)]
)
def test_refusing_a_move_is_an_outage_unless_it_is_the_callers_own_excess(code, is_outage):
    with (
        mock.patch.object(moves._pool, "submit", side_effect=Problem(code, "")),
        mock.patch.object(outages, "note_refusal") as note,
        pytest.raises(Problem),
    ):
        asyncio.run(serving.serve(SENDER, bool, CHEAP))

    assert note.called is is_outage
