"""tests/input/test_access.py tries every route and field with each scope."""

import pytest

from games.accounts import sightings
from games.models import ApiKey
from tests.support.client import graphql_code, ok, refusal

FORBIDDEN = (403, "forbidden")


def make_key(maker, **body):
    made = ok(maker.post("/app/keys", json=body), 201)
    return maker.using(made["key"]), f"/app/keys/{made['id']}"


def test_a_key_shows_its_name_its_scopes_and_its_last_use(backend, monkeypatch):
    monkeypatch.setattr(sightings, "_uses", {})
    reader, _ = make_key(backend, name="Dashboard", scopes=[" Read"])
    newest, first = backend.read_all("/app/keys")
    assert (newest["name"], newest["scopes"], newest["last_used_at"]) == (
        "Dashboard", ["read"], None,
    )  # fmt: skip
    assert first["scopes"] == ["read", "play", "moderate", "manage"]

    assert reader.read("/me")["scope"] == "read"
    sightings.store()

    assert ApiKey.objects.get(name="Dashboard").last_used_at
    assert backend.read_all("/app/keys")[0]["last_used_at"]


@pytest.mark.parametrize("scopes", [[], ["root"], ["read", "read"], "read"])
def test_scopes_are_a_list_of_known_names(backend, scopes):
    assert refusal(backend.post("/app/keys", json={"scopes": scopes})) == (400, "invalid_request")


def test_no_key_makes_or_revokes_a_key_with_more_than_it_has(backend):
    manager, _ = make_key(backend, scopes=["manage", "read"])
    _, players_key = make_key(backend, scopes=["play"])

    for body in ({}, {"scopes": ["play"]}):
        assert refusal(manager.post("/app/keys", json=body)) == FORBIDDEN
    assert refusal(manager.delete(players_key)) == FORBIDDEN
    ok(manager.delete(make_key(manager, scopes=["read"])[1]), 204)


def test_an_app_cannot_revoke_the_only_key_that_could_replace_it(backend):
    own = f"/app/keys/{backend.read_all('/app/keys')[0]['id']}"
    make_key(backend, scopes=["manage"])
    assert refusal(backend.delete(own)) == FORBIDDEN

    make_key(backend)
    ok(backend.delete(own), 204)


@pytest.mark.parametrize("scopes", [["manage"], ["manage", "read", "moderate"], ["play"]])
def test_changing_who_signs_players_in_needs_both_manage_and_play(backend, issuer, app, scopes):
    key, _ = make_key(backend, scopes=scopes)
    mutation = "mutation { changeApp(input: {identityProviders: []}) { id } }"
    before = backend.read("/app")

    for providers in ([], [issuer.provider | {"jwks_uri": f"{issuer.url}/own-keys"}]):
        changes = {"identity_providers": providers, "chat": "text"}
        assert refusal(key.patch("/app", json=changes)) == FORBIDDEN
    assert graphql_code(key.graphql(mutation)) == "forbidden"
    assert backend.read("/app") == before

    make_key(backend, scopes=["manage", "play"])[0].query(mutation)
    assert backend.read("/app")["identity_providers"] == []
