"""A service that answers promptly does not wait for those that don't."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle

import pytest

from games.push import senders
from tests.support.client import ok, wait_for
from tests.support.push_service import PushService
from tests.support.work import send_pushes


@pytest.fixture
def crowd(backend, push_service, settings):
    """Gives players a turn, on devices whose hosts hold their answers back. Gives those hosts."""
    settings.KINGDOM_WEBHOOK_SECONDS = 600
    key = backend.read("/me")["web_push_key"]

    def gather(players, devices, hosts):
        slow = [running.enter_context(PushService()) for _ in range(hosts)]
        for service in slow:
            service.may_answer.clear()
        services = cycle(slow)
        for name in (f"slow-{number}" for number in range(players)):
            player = backend.add_player(name)
            for device in range(devices):
                body = {"web_push": next(services).subscribe(key)}
                ok(player.put(f"/me/devices/{device}", json=body), 201)
            backend.start_game(name, "bot:random")
        return slow

    with ExitStack() as running:
        yield gather


@pytest.fixture
def few_senders(monkeypatch):
    for name, number in {"SENDERS": 20, "FOR_A_HOST": 4, "BATCH": 5}.items():
        monkeypatch.setattr(senders, name, number)


def give_a_turn(backend, name, service):
    ok(service.register(backend.add_player(name), name), 201)
    backend.start_game(name, "bot:random")


def hear_while_hanging(slow, service, expected):
    """The devices that are reached before any of the slow hosts has answered."""

    def listen():
        try:
            wait_for(lambda: len(service.pushes) >= expected, 30)
            return {push.device for push in service.pushes}
        finally:
            for host in slow:
                host.may_answer.set()

    with ThreadPoolExecutor() as pool:
        heard = pool.submit(listen)
        send_pushes()
    return heard.result()


@pytest.mark.slow
def test_ninety_players_with_slow_endpoints_keep_nobody_waiting(
    backend, stranger, crowd, push_service
):
    slow = crowd(players=90, devices=2, hosts=9)
    give_a_turn(backend, "ours", push_service)
    give_a_turn(stranger, "theirs", push_service)

    assert hear_while_hanging(slow, push_service, 2) == {"ours", "theirs"}


@pytest.mark.parametrize(("players", "devices", "hosts"), [(12, 2, 1), (3, 10, 30)])
def test_one_host_or_a_few_players_leave_senders_for_their_own_app(
    players, devices, hosts, backend, crowd, push_service, few_senders
):
    slow = crowd(players, devices, hosts)
    give_a_turn(backend, "ours", push_service)

    assert hear_while_hanging(slow, push_service, 1) == {"ours"}


def test_an_app_leaves_senders_for_other_apps(stranger, crowd, push_service, few_senders):
    slow = crowd(players=12, devices=2, hosts=24)
    player = stranger.add_player("theirs")
    ok(push_service.register(player, "theirs"), 201)
    # A device gets one at a time, so the last of these goes when the crowd has all that it can.
    for _ in range(10):
        stranger.start_game("theirs", "bot:random")

    assert hear_while_hanging(slow, push_service, 10) == {"theirs"}


def test_an_app_does_not_wait_for_the_backlog_of_another(
    backend, stranger, push_service, few_senders
):
    for number in range(16):
        give_a_turn(backend, f"ours-{number}", push_service)
    give_a_turn(stranger, "theirs", push_service)

    send_pushes()

    order = [push.device for push in push_service.pushes]
    assert order.index("theirs") < len(order) // 2
