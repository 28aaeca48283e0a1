"""Every table that points to a player is erased and exported, or has a reason not to be."""

import re
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts import sightings
from games.models import FormerIdentity, Player, Succession
from tests.support.client import ok
from tests.support.work import from_now, run_due_work

# These rows stay when their player is erased. They then point to a row that has no name or id.
NOT_ERASED = {
    "Game.creator": "Opponents keep their games.",
    "Seat.player": "Opponents keep their games.",
    "Standing.player": "It holds only totals, and is off the leaderboard.",
    "LadderStanding.player": "It holds only totals, and a finished season's ranks rest on it.",
    "Voiding.player": "A cheat must not stop it by deleting their account. It goes when done.",
    "Entrant.player": "Other entrants' tie-breaks rest on these points.",
    "Ticket.player": "It is cancelled, and pruned within a week.",
    "Visit.player": "It keeps them from being counted twice for a day, and is pruned after two.",
    "Report.reporter": "The report is about someone else. Its comment is erased.",
    "Report.player": "An open report keeps its evidence until it is closed.",
    "FormerIdentity.player": "For a year, it keeps a sanction from being shed.",
    "ErasedId.player": "For 30 days, it lets a cheat be voided. The erasure itself makes it.",
    "Succession.predecessor": "For two days, it keeps the limit on pairs from being shed.",
    "Succession.successor": "The same.",
    "Block.blocked": "It is a sanction, and goes with the last former identity.",
    "Attempt.player": "The same, while its challenge is open. Its result is erased.",
}
NOT_EXPORTED = {
    "Advice.asker": "A hint or a review is worked out from the game, and holds nothing of theirs.",
    "Block.blocked": "Who has blocked them is other players' business.",
    "Game.creator": "The export has it with their seat in that game.",
    "Game.awaiting": "It only says whose turn it is in a game whose seat is exported.",
    "Voiding.player": "It is work that is under way. Its results are in their rating changes.",
    "FormerIdentity.player": "It is a keyed hash, which would tell them nothing.",
    "ErasedId.player": "Only an erased player has one.",
    "Succession.predecessor": "It names another player, who may be someone else.",
    "Succession.successor": "The same.",
}
RELATIONS = {
    f"{relation.related_model.__name__}.{relation.field.name}": relation
    for relation in Player._meta.get_fields(include_hidden=True)
    if relation.auto_created and not relation.concrete
}


def list_used(player):
    return {
        name
        for name, relation in RELATIONS.items()
        if relation.related_model.objects.filter(**{relation.field.name: player}).exists()
    }


@pytest.fixture
def eve(nobody, backend, ada, bob, cy, issuer, sign_in, push_service):
    """A player with a row in every table. Give her one in each table that you add."""
    ok(backend.patch("/app", json={"chat": "text"}))
    eve = nobody.signed_in(sign_in(issuer.sign()))
    rated = backend.start_game(eve.id, "ada", rated=True, turn_seconds=60)
    ok(eve.post(f"{rated}/messages", json={"text": "Hi"}), 201)
    ok(ada.post(f"{rated}/resign"))
    run_due_work()
    ok(eve.get(f"{eve.start_game(eve.id, 'bot:easy')}/hint"), 202)
    ok(eve.post("/tickets"), 201)
    for one, other in ((eve, "ada"), (ada, eve.id)):
        ok(one.create_game(eve.id, "ada"), 201)
        ok(one.post("/reports", json={"player": other, "reason": "spam"}), 201)
    for one, other in ((eve, "bob"), (bob, eve.id)):
        ok(one.put(f"/me/blocks/{other}"), 204)
    deal = {"bots": ["easy"], "closes_at": from_now(hours=1)}
    ok(
        eve.post(f"/challenges/{ok(backend.post('/challenges', json=deal), 201)['id']}/attempts"),
        201,
    )
    cup = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": 60}
    ok(eve.post(f"/tournaments/{ok(backend.post('/tournaments', json=cup), 201)['id']}/join"))
    eve.read("/events")
    for one, other in ((eve, "ada"), (cy, eve.id)):
        ok(one.post("/me/friends", json={"player": other}), 201)
    ok(push_service.register(eve, "phone"), 201)
    ok(eve.patch("/me/notifications", json={"turn": False}))
    ok(eve.put("/me/vacation", json={"until": from_now(days=1)}))
    ok(eve.put("/me/data/save", json={"value": 1}), 201)
    ok(backend.put("/ladders/one", json={"name": "One", "seats": 2, "turn_seconds": 60}), 201)
    ok(eve.post("/tickets", json={"ladder": "one"}), 201)
    ok(backend.post("/ladders/one/disqualify", json={"player": eve.id}))
    ok(backend.post(f"/players/{eve.id}/void_games"), 202)
    sightings.store()
    row = Player.objects.get(external_id=eve.id)
    FormerIdentity.objects.create(player=row, digest="0", created_at=datetime.now(UTC))
    row.bests.create(slug="one", stars=1, gold=1)
    row.milestones.create(slug="one", reached="started")
    Succession.objects.create(predecessor=row, successor=row, created_at=datetime.now(UTC))
    assert list_used(row) | {"ErasedId.player"} == set(RELATIONS)
    return row


def test_each_is_erased_or_has_a_reason(backend, eve):
    ok(backend.delete(f"/players/{eve}"), 204)

    assert list_used(eve) == set(NOT_ERASED)


def test_each_is_exported_or_has_a_reason(backend, eve):
    with CaptureQueriesContext(connection) as queries:
        backend.read(f"/players/{eve}/export")
    sql = " ".join(query["sql"] for query in queries)

    def is_read(relation):
        # In a subquery, Django calls a table U0.
        column, table = relation.field.column, relation.related_model._meta.db_table
        is_filter = re.search(rf'({table}|U0)"?\."{column}" = {eve.pk}\b', sql)
        return f'FROM "{table}"' in sql and is_filter

    unread = {name for name, relation in RELATIONS.items() if not is_read(relation)}
    assert unread == set(NOT_EXPORTED)
