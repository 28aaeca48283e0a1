"""Whom a web process slows down, and whom it gives time back to. CPU time is made up here."""

import asyncio
import uuid
from unittest import mock

import pytest
from django.db import OperationalError
from django.utils import timezone

from api.http import fairness, refunds, tenants
from api.http.callers import RequestInfo
from api.http.dispatcher import Dispatcher, Job, Priority, Withdrawn
from api.http.meter import Meter
from api.http.replies import Reply
from api.live import pacing
from games.common.errors import Code, Problem

READ, MOVE = Job(Priority.BULK), Job(Priority.MOVE, game="g", is_move=True)


@pytest.fixture
def cpu():
    """Each thread's CPU clock stands still until a request adds to it."""
    clock = mock.Mock(seconds=0)
    with mock.patch("time.thread_time", side_effect=lambda: clock.seconds):
        yield clock


@pytest.fixture
def sender():
    key = uuid.uuid4().hex
    tenants.remember(key, mock.Mock(credential=None))
    return lambda player: RequestInfo(key, player, "192.0.2.1", None, "")


@pytest.fixture
def find_lane(cpu, monkeypatch):
    monkeypatch.setattr(fairness, "REST_FACTOR", 0)

    def send(sender, job, seconds=0, status=200):
        def work():
            cpu.seconds += seconds
            return Reply(status, [], b"")

        with mock.patch.object(fairness, "dispatch", wraps=fairness.dispatch) as usual:
            asyncio.run(fairness.serve(sender, lambda: job, work))
        return "usual" if usual.called else "slow"

    return send


def test_costly_reads_put_only_that_players_reads_in_the_slow_lane(sender, find_lane):
    assert [find_lane(sender("eve"), READ, 2) for _ in range(2)] == ["usual", "slow"]
    assert find_lane(sender("eve"), MOVE) == find_lane(sender("ada"), READ) == "usual"
    assert {find_lane(sender(None), READ, 2) for _ in range(2)} == {"usual"}


def test_ordinary_requests_never_do_and_refused_ones_soon_do(sender, find_lane):
    assert {find_lane(sender("ada"), MOVE, 0.01) for _ in range(100)} == {"usual"}
    assert "slow" in [find_lane(sender("eve"), READ, status=429) for _ in range(30)]


@pytest.fixture
def shed_moves():
    """Sheds these requests, and gives what was stored for them before they were answered."""

    async def shed(job, work, is_abandoned):
        await yield_to_others(0)
        raise Problem(Code.OVERLOADED, "")

    async def send(requests):
        sent = [
            asyncio.create_task(fairness.serve(sender, lambda job=job: job, bool))
            for sender, job in requests
        ]
        for _ in range(10):
            await yield_to_others(0)
        assert not sent[0].done()
        await refunds.store_noted(Dispatcher(1))
        await asyncio.gather(*sent, return_exceptions=True)

    def run(*requests):
        asyncio.run(send(requests))
        return store.call_args.args[0]

    # The tests replace `asyncio.sleep`, so keep the real one.
    yield_to_others = asyncio.sleep
    with (
        mock.patch.object(fairness, "dispatch", shed),
        mock.patch.object(refunds, "with_sound_connection", lambda work: work()),
        mock.patch.object(refunds, "_store") as store,
    ):
        yield run


def test_a_shed_move_is_noted_unless_it_queued_behind_its_senders_own(sender, shed_moves):
    ada, bob = sender("ada"), sender("bob")

    with mock.patch("asyncio.sleep"):
        stored = shed_moves((ada, MOVE), (ada, MOVE._replace(game="second")), (bob, READ))

    assert list(stored) == [(ada, "g")]


def test_a_shed_move_that_the_database_could_not_take_is_stored_in_the_next_round(
    sender, shed_moves
):
    ada, bob = sender("ada"), sender("bob")
    refunds._store.side_effect = [OperationalError, None]

    with mock.patch("asyncio.sleep"):
        shed_moves((ada, MOVE))
        stored = shed_moves((bob, MOVE))

    assert list(stored) == [(ada, "g"), (bob, "g")]


def test_a_players_subscriptions_wait_once_they_are_over_their_share(cpu, monkeypatch):
    monkeypatch.setattr(pacing, "_used", Meter(share=0.05, burst_seconds=0.15))
    eve, ada = mock.Mock(), mock.Mock()

    async def send_item(caller):
        async with pacing.pace(caller, cost=100):
            cpu.seconds += 10

    async def scenario():
        await send_item(eve)
        tasks = [asyncio.create_task(send_item(caller)) for caller in (eve, ada)]
        await asyncio.sleep(0)
        return [task.done() for task in tasks]

    assert asyncio.run(scenario()) == [False, True]


def test_refusals_of_moves_are_spaced_out_and_the_wait_is_given_back(
    sender, shed_moves, time_machine
):
    time_machine.move_to(now := timezone.now(), tick=False)
    with mock.patch.object(refunds, "_next_refusal_at", now), mock.patch("asyncio.sleep") as sleep:
        stored = shed_moves(*((sender(f"p{n}"), MOVE) for n in range(400)))

    given_back = [(end - began).total_seconds() for began, end in stored.values()]
    holds = [call.args[0] for call in sleep.call_args_list]
    assert (holds[:3], holds[-1]) == ([1, 1.02, 1.04], 6)
    assert given_back == pytest.approx([hold + 2 for hold in holds])


@pytest.mark.parametrize(("at_once", "lane"), [(4, "usual"), (16, "slow")])
def test_ordinary_requests_count_if_a_player_sends_many_at_once(
    sender, cpu, find_lane, at_once, lane
):
    async def run_soon(job, work, is_abandoned):
        await asyncio.sleep(0)
        return work()

    def work():
        cpu.seconds += 0.01

    async def send():
        senders = [sender("eve"), sender(None)] * at_once
        await asyncio.gather(*(fairness.serve(one, lambda: READ, work) for one in senders))

    with mock.patch.object(fairness, "dispatch", run_soon):
        for _ in range(8):
            asyncio.run(send())

    assert (find_lane(sender("eve"), READ), find_lane(sender(None), READ)) == (lane, "usual")


@pytest.mark.parametrize(("first_cost", "wait"), [(0, 0), (0.515, 15)])
def test_a_shed_request_counts_only_against_a_player_in_the_slow_lane(
    sender, find_lane, first_cost, wait
):
    eve, shed = sender("eve"), mock.AsyncMock(side_effect=Problem(Code.OVERLOADED, ""))
    with mock.patch("time.monotonic", return_value=0):
        find_lane(eve, READ, first_cost)
        with mock.patch("api.http.dispatcher.Dispatcher.run", shed):
            for _ in range(10):
                with pytest.raises(Problem):
                    asyncio.run(fairness.serve(eve, lambda: READ, bool))

        account = tenants.find(eve.authorization, "eve"), False
        assert fairness._used.find_wait(account) == pytest.approx(wait)


@pytest.mark.parametrize(
    ("job", "at_once", "is_late", "slowed"),
    [(READ, 9, True, 9), (READ, 8, True, 0), (READ, 9, False, 0), (MOVE, 9, True, 0)],
)
def test_a_flood_leaves_the_usual_queue_while_moves_are_late(sender, job, at_once, is_late, slowed):
    async def run_soon(job, work, is_abandoned):
        await asyncio.sleep(0)
        if is_abandoned():
            raise Withdrawn
        await asyncio.sleep(0)

    async def run_slowly(caller, work, is_abandoned):
        await asyncio.sleep(0.01)

    async def send():
        sent = [fairness.serve(sender("eve"), lambda: job, bool) for _ in range(at_once)]
        await asyncio.gather(*sent)

    with (
        mock.patch.object(fairness, "dispatch", run_soon),
        mock.patch.object(fairness._slow_lane, "run", side_effect=run_slowly) as slow_lane,
        mock.patch.object(refunds, "is_any_move_late", return_value=is_late),
    ):
        asyncio.run(send())

    assert slow_lane.call_count == slowed


def test_the_slow_lane_rests_for_as_long_as_moves_keep_being_late():
    lane, slept = fairness.SlowLane(), []

    def sleep(seconds):
        slept.append(seconds)
        if len(slept) == 1:
            lane._rest(3)

    clock = mock.Mock(monotonic=lambda: sum(slept), thread_time=lambda: 0, sleep=sleep)
    with (
        mock.patch.object(fairness, "time", clock),
        mock.patch.object(refunds, "is_any_move_late", return_value=True),
    ):
        assert asyncio.run(lane.run("eve", lambda: sum(slept), bool)) == 8
