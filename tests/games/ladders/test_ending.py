"""A season ends early only when somebody asks for just that."""

import pytest

from games.models import Ticket
from tests.games.ladders.test_ladders import BLITZ, LADDER, enter, list_endings, match
from tests.support.client import graphql_code, ok, pointers, refusal
from tests.support.work import from_now, later, run_contests


@pytest.mark.parametrize("was_monthly", [False, True])
@pytest.mark.parametrize("is_monthly", [False, True])
def test_a_running_season_refuses_an_end_that_has_passed(backend, was_monthly, is_monthly):
    terms = BLITZ | {"ends_at": from_now(days=20), "repeats_monthly": was_monthly}
    before = ok(backend.put(LADDER, json=terms), 201)

    mistyped = {"ends_at": from_now(days=-360), "repeats_monthly": is_monthly}
    answer = backend.put(LADDER, json=terms | mistyped)

    assert (refusal(answer), pointers(answer)) == ((400, "invalid_request"), ["/ends_at"])
    assert backend.read(LADDER) == before


def test_a_monthly_ladder_takes_any_end_that_it_has_had(backend):
    terms = BLITZ | {"ends_at": from_now(days=1), "repeats_monthly": True}
    ends = [ok(backend.put(LADDER, json=terms), 201)["ends_at"]]
    for days in (2, 40):
        with later(days=days):
            run_contests()
            ends.append(backend.read(LADDER)["ends_at"])

    with later(days=40):
        answers = [ok(backend.put(LADDER, json=terms | {"ends_at": end})) for end in ends]

    assert {(ladder["season"], ladder["ends_at"]) for ladder in answers} == {(3, ends[-1])}


@pytest.mark.parametrize(
    ("monthly", "then"), [(False, (1, "finished")), (True, (2, "open"))], ids=["once", "monthly"]
)
def test_ending_a_season_twice_ends_one_season(backend, monthly, then):
    terms = BLITZ | {"ends_at": from_now(days=20), "repeats_monthly": monthly}
    ok(backend.put(LADDER, json=terms), 201)

    for _ in range(2):
        ok(backend.post(f"{LADDER}/end", json={"season": 1}))
        run_contests()

    ladder = backend.read(LADDER)
    assert (ladder["season"], ladder["status"]) == then
    assert list_endings(backend) == [("ladder.finished", 1)]


def test_graphql_ends_a_season_only_once_it_has_started(backend):
    end = 'mutation { endSeason(slug: "blitz", input: {season: 1}) { status } }'
    ok(backend.put(LADDER, json=BLITZ | {"starts_at": from_now(hours=1)}), 201)

    assert graphql_code(backend.graphql(end)) == "ladder_not_open"
    with later(hours=2):
        assert backend.query(end) == {"endSeason": {"status": "CLOSING"}}


@pytest.mark.parametrize("rated", [True, False])
def test_only_a_player_who_has_entered_a_season_is_disqualified(backend, ada, bob, cy, rated):
    def disqualify(player):
        return backend.post(f"{LADDER}/disqualify", json={"player": player})

    ok(backend.put(LADDER, json=BLITZ | {"rated": rated}), 201)
    match(ada, bob)
    # As pruning does.
    Ticket.objects.all().delete()

    assert (refusal(disqualify("cy")), pointers(disqualify("cy"))) == (
        (404, "not_found"),
        ["/player"],
    )
    ok(enter(cy), 201)
    assert [disqualify(player).status_code for player in ("ada", "cy")] == [200, 200]
