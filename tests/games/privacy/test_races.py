"""An erasure or a ban, against all that a player can create. PostgreSQL's locks decide these."""

from unittest import mock

import pytest

from api.http import origins
from games.common.enums import Actor
from games.models import (
    Advice,
    Attempt,
    Block,
    Entrant,
    Identity,
    InvitationNote,
    Message,
    Player,
    RefreshToken,
    Report,
    Seat,
    Ticket,
    Token,
)
from games.moderation import bans
from games.moderation.shapes import SanctionInput
from games.privacy import erasure
from tests.support.client import ok
from tests.support.locks import needs_row_locks, race
from tests.support.work import from_now

REMOVALS = {
    "erase": lambda player: erasure.erase(player, Actor.APP),
    "ban": lambda player: bans.ban(player, SanctionInput(), Actor.OPERATOR),
}
each_removal = pytest.mark.parametrize("removal", REMOVALS)
each_creation = pytest.mark.parametrize(
    "creation",
    [
        "ticket",
        "game",
        "seat",
        "invitation",
        "rematch",
        "hint",
        "token",
        "access token",
        "session",
        "identity",
        "message",
        "block",
        "blocked",
        "report",
        "reported",
        "attempt",
        "entry",
    ],
)


@pytest.fixture
def create(creation, backend, nobody, bob, issuer):
    """A request that makes something for a guest."""
    app = ok(
        backend.patch(
            "/app",
            json={"allow_guests": True, "chat": "text", "identity_providers": [issuer.provider]},
        )
    )["id"]
    ok(backend.patch("/app", json={"public_api": True}))
    signed_up = ok(nobody.post("/guests", json={"app": app, "name": "Gus"}), 201)
    name, guest = signed_up["player"]["id"], nobody.using(signed_up["token"])
    table = backend.start_game("bob", None, None, visibility="public")
    ended = backend.start_game(name, "bob")
    ok(backend.post(f"{ended}/abort"))
    running = backend.start_game(name, "bob") if creation == "hint" else None
    complaint = {"reason": "other", "comment": "Mine"}
    deal = {"bots": ["easy"], "closes_at": from_now(hours=1)}
    challenge = ok(backend.post("/challenges", json=deal), 201)["id"]
    cup = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": 60}
    tournament = ok(backend.post("/tournaments", json=cup), 201)["id"]
    return {
        "attempt": lambda: guest.post(f"/challenges/{challenge}/attempts"),
        "entry": lambda: guest.post(f"/tournaments/{tournament}/join"),
        "ticket": lambda: guest.post("/tickets"),
        "game": lambda: guest.create_game(name, None),
        "seat": lambda: guest.post(f"{table}/join"),
        "invitation": lambda: bob.create_game("bob", name),
        "rematch": lambda: guest.post(f"{ended}/rematch"),
        "hint": lambda: guest.get(f"{running}/hint"),
        "token": lambda: guest.post("/me/token"),
        "access token": lambda: guest.post(
            "/me/access_tokens", json={"name": "B", "scope": "play"}
        ),
        "session": lambda: nobody.refresh(signed_up),
        "identity": lambda: guest.post("/me/identities", json={"id_token": issuer.sign()}),
        "message": lambda: guest.post(f"{ended}/messages", json={"text": "Hi"}),
        "block": lambda: guest.put("/me/blocks/bob"),
        "blocked": lambda: bob.put(f"/me/blocks/{name}"),
        "report": lambda: guest.post("/reports", json=complaint | {"player": "bob"}),
        "reported": lambda: bob.post("/reports", json=complaint | {"player": name}),
    }[creation]


def list_leftovers(player, removal):
    return [
        *Ticket.objects.filter(player=player, status="waiting"),
        *Seat.objects.filter(player=player, game__status__in=["waiting", "active"]),
        *Advice.objects.filter(asker=player),
        *Entrant.objects.filter(player=player, withdrawn_at=None),
        *(list_personal_rows(player) if removal == "erase" else ()),
    ]


def list_personal_rows(player):
    kinds = (Attempt, Block, Identity, InvitationNote, Message)
    return [
        *Token.objects.filter(player=player),
        *RefreshToken.objects.filter(player=player),
        *Report.objects.filter(player=player).exclude(status="open"),
        *Report.objects.filter(reporter=player).exclude(comment=""),
        *(row for model in kinds for row in model.objects.all()),
    ]


@needs_row_locks
@pytest.mark.django_db(transaction=True)
@each_removal
@each_creation
def test_what_is_committed_while_a_removal_waits_is_taken_along(create, removal):
    player = Player.objects.get(is_guest=True)

    response = race(create, lambda: REMOVALS[removal](player))

    assert response.is_success
    assert list_leftovers(player, removal) == []


def once_admitted(interruption):
    """Something happens after a request's credential was checked, and before its work."""
    return mock.patch.object(origins, "check_origin", side_effect=lambda *given: interruption())


@each_removal
@each_creation
def test_a_request_that_was_admitted_before_a_removal_creates_nothing(create, creation, removal):
    player = Player.objects.get(is_guest=True)

    with once_admitted(lambda: REMOVALS[removal](player)):
        response = create()

    # A banned player can still be blocked and reported, and needs a token to export their data.
    assert response.is_success == (
        removal == "ban" and creation in ("blocked", "reported", "session")
    )
    assert not response.is_server_error
    assert list_leftovers(player, removal) == []


@pytest.mark.parametrize("creation", ["token"])
def test_a_revoked_token_cannot_be_renewed_by_a_request_under_way(create):
    with once_admitted(Token.objects.all().delete):
        assert create().status_code == 401

    assert not Token.objects.exists()
