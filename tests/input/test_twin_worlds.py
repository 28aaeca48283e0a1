"""Two worlds differ in one secret, and no request tells them apart for whoever may not know it.

The requests are the access test's, with every GraphQL field that they lead to. Both worlds grow
from games.models import Game
from one database, with the same clock and the same chance, so their answers can be compared whole.
"""

import base64
import random
import re
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from itertools import product, zip_longest
from types import SimpleNamespace
from unittest import mock

import pytest
import time_machine
from django.utils import timezone
from graphql import get_named_type, is_abstract_type, is_leaf_type, is_required_argument

from api.graphql.schema import schema
from games.models import Game
from games.runtime import counters
from tests.input.asking import ask_by_graphql, ask_by_rest
from tests.input.test_access import ACCESS_TOKEN, GRAPHQL, PUBLIC, REST, read_rules
from tests.input.twins import CALLERS, SECRETS, give_session
from tests.support.client import ok
from tests.support.work import send_pushes

pytestmark = pytest.mark.ignores_database_url

# Parameters that bring other rows into an answer.
MORE_REST = [
    "GET /games?open=true",
    "GET /games?live=true",
    "GET /games?player={bob}",
    "GET /games/{waiting}",
    "GET /games/{active}?version=3",
    "GET /players/ada/stats?against={bob}",
    "GET /games?awaiting={bob}",
    "GET /games?invited={bob}",
    "GET /leaderboard?around={bob}",
    "GET /leaderboard?players={bob}",
    "GET /events?after=now",
]
QUICK = [
    ("a stranger's words to a child", "REST"),
    ("a player's age", "REST"),
    ("an invite code", "GraphQL"),
]
# The access test shows that these callers are refused everything else, so that is not asked again.
OPEN_TO = {"the public": PUBLIC, "ada's access token": ACCESS_TOKEN}
SCHEMA = schema._schema


def list_rest_requests():
    return [rule.request for rule in read_rules(REST)] + MORE_REST


@cache
def list_graphql_requests():
    requests = []
    for rule in read_rules(GRAPHQL):
        call, kind, name = re.match(r"((\w+) (\w+)(?:\(.*\))?)", rule.request).group(1, 2, 3)
        fragments = {}
        selection = select_all(getattr(SCHEMA, f"{kind}_type").fields[name], fragments)
        requests.append(f"{call} {selection}\n{' '.join(fragments.values())}")
    return requests


def select_all(field, fragments, path=()):
    """Select all that a field leads to, short of going in a circle. Each type gets a fragment."""
    kind = get_named_type(field.type)
    if is_leaf_type(kind):
        return ""
    # The one abstract field is `node`, which the access test asks for a game.
    kind = SCHEMA.get_type("Game") if is_abstract_type(kind) else kind
    if kind.name not in fragments:
        above = (*path, kind)
        selections = " ".join(
            f"{name} {select_all(child, fragments, above)}"
            for name, child in kind.fields.items()
            if get_named_type(child.type) not in above
            and not any(map(is_required_argument, child.args.values()))
        )
        fragments[kind.name] = f"fragment {kind.name} on {kind.name} {{{selections}}}"
    return f"{{...{kind.name}}}"


APIS = {
    "REST": (list_rest_requests, ask_by_rest),
    "GraphQL": (list_graphql_requests, ask_by_graphql),
}


def is_open_to(name, request):
    route = request.partition("?")[0]
    return name not in OPEN_TO or any(re.search(pattern, route) for pattern in OPEN_TO[name])


@contextmanager
def same_chance(seed):
    draw = random.Random(seed).randbytes
    with mock.patch("os.urandom", draw), mock.patch("random._urandom", draw):
        yield


def read_cursor(match):
    """All that its holder can make out. The last number is a row's id, or a time."""
    text = base64.urlsafe_b64decode(match[2] + "A" * (-len(match[2]) % 4)).rstrip(b"\0")
    if not re.fullmatch(rb"\w+(:\d+)+", text):
        return f"{match[1]}<{len(match[2])} unreadable letters>"
    return match[1] + re.sub(r"\d+$", "<id>", text.decode())


def blank_ids(text):
    text = re.sub(r'\w{8}(-\w{4}){3}-\w{12}|"request_id": ?"\w+"|"id": ?"\d+"', "<id>", text)
    return re.sub(r'((?:[cC]ursor|next)": ?"|\nid: )([\w-]{8,})', read_cursor, text)


@pytest.fixture
def town(world, nobody, backend, stranger, issuer, push_service, settings, monkeypatch):
    """The access test's world, in which Ada and Bob have signed in and are strangers."""
    settings.KINGDOM_MAX_GRAPHQL_COST = settings.KINGDOM_MAX_GRAPHQL_DEPTH = 10**9
    counters.store()
    # These count outside the database, and so would carry over from one world to its twin.
    for counter in ("accounts.sightings.note", "runtime.counters.add", "runtime.rates.charge"):
        monkeypatch.setattr(f"games.{counter}", lambda *args, **options: None)
    town = SimpleNamespace(
        world=world, nobody=nobody, backend=backend, stranger=stranger, issuer=issuer
    )
    town.ada, town.bob = give_session(town, "ada"), give_session(town, "bob")
    world.identity = town.ada.read("/me/identities")["results"][0]["id"]
    world.own_session = town.ada.read("/me/sessions")["results"][0]["id"]
    ok(backend.delete("/players/ada/friends/bob"), 204)
    ok(push_service.register(town.ada, world.device))
    send_pushes()
    # Otherwise there would be no game that could give a secret away to the public.
    Game.objects.filter(public_id__in=[world.active, world.waiting]).update(visibility="public")
    return town


@pytest.fixture
def compare(town, undone, find_body, push_service):
    """Gives what differs between a secret's two worlds, for these callers and this API."""

    def observe(caller, ask, request):
        with undone(), same_chance(request):
            status, text = ask(caller, request)
            assert status < 500, text
            # What a request has changed may show only afterwards.
            if status < 300 and not request.startswith(("GET", "query", "subscription")):
                text += caller.get("/events").text
        return f"{status} {blank_ids(text)}"

    def live_in(secret, value, callers, api, now):
        list_requests, make_ask = APIS[api]
        push_service.pushes.clear()
        with undone(), time_machine.travel(now, tick=False) as clock:
            with same_chance("the secret"):
                secret.tell(town, value)
            clock.shift(1)
            send_pushes()
            seen, ask = {}, make_ask(town.world, find_body)
            if "ada" in callers:
                seen["ada: her lock screen"] = str([push.payload for push in push_service.pushes])
            for request, (name, caller) in product(list_requests(), callers.items()):
                if is_open_to(name, request):
                    seen[f"{name}: {request.splitlines()[0]}"] = observe(caller, ask, request)
        return seen

    def run(secret, names, api):
        callers = {name: make(town) for name, make in CALLERS.items() if name in names}
        now = timezone.now() + timedelta(seconds=1)
        one, other = (live_in(secret, value, callers, api, now) for value in secret.values)
        return [f"{key}: {contrast(one[key], other[key])}" for key in one if one[key] != other[key]]

    return run


def contrast(one, other):
    first = next(n for n, (a, b) in enumerate(zip_longest(one, other)) if a != b)
    start = max(0, first - 60)
    return f"{one[start : start + 120]!r} against {other[start : start + 120]!r}"


@pytest.mark.parametrize(
    ("name", "api"),
    [
        pytest.param(*case, marks=() if case in QUICK else pytest.mark.slow)
        for case in product(SECRETS, APIS)
    ],
)
def test_the_likeliest_callers_cannot_learn_it(name, api, compare):
    secret = SECRETS[name]

    differences = compare(secret, secret.suspects, api)

    assert not differences, "\n".join(differences)


@pytest.mark.exhaustive
@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("name", SECRETS)
def test_no_other_outsider_can_learn_it(name, api, compare):
    secret = SECRETS[name]

    differences = compare(secret, CALLERS.keys() - {*secret.known_to, *secret.suspects}, api)

    assert not differences, "\n".join(differences)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, secret in SECRETS.items() if secret.known_to])
def test_the_backend_can_tell_the_worlds_apart(name, compare):
    assert compare(SECRETS[name], {"play key"}, "REST")


@pytest.mark.slow
def test_no_graphql_request_is_refused_for_its_form(town, undone, find_body):
    """Such a refusal would be the same in both worlds, and so hide what the fields give away."""
    ask = ask_by_graphql(town.world, find_body)
    for request in list_graphql_requests():
        with undone():
            status, text = ask(town.ada, request)
        assert status not in (400, 413), text
