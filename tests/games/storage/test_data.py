import json

import pytest
from django.db import connection

from tests.support.client import graphql_code, ok, refusal


def put(player, value, key="save", **headers):
    headers = {name.replace("_", "-"): tag for name, tag in headers.items()}
    return player.put(f"/me/data/{key}", json={"value": value}, headers=headers)


@pytest.mark.parametrize(
    "value", [None, "", 0, 1.5, 3.0, 1e300, "3", False, [], {"b": None, "a": ["", "🏰"]}]
)
def test_a_value_comes_back_as_it_was(value, ada, bob):
    stored = put(ada, value)

    read = ada.get("/me/data/save")

    assert ok(stored, 201) == ok(read)
    assert repr(read.json()["value"]) == repr(value)
    assert stored.headers["ETag"] == read.headers["ETag"] == read.json()["etag"]
    assert refusal(bob.get("/me/data/save")) == (404, "not_found")


def test_two_devices_do_not_overwrite_each_other(ada):
    first = put(ada, 1, If_None_Match="*").headers["ETag"]
    second = put(ada, 2, If_Match=f"W/{first}").headers["ETag"]

    for stale in (
        put(ada, 3, If_Match=first),
        put(ada, 3, If_None_Match="*"),
        put(ada, 3, "other", If_Match=second),
        ada.delete("/me/data/save", headers={"If-Match": first}),
    ):
        assert refusal(stale) == (412, "precondition_failed")
    change = 'mutation($tag: String) { putData(key: "save", value: 3, ifMatch: $tag) { value } }'
    assert graphql_code(ada.graphql(change, tag=first)) == "precondition_failed"
    assert ada.read("/me/data/save")["value"] == 2
    assert ada.get("/me/data/save", headers={"If-None-Match": second}).status_code == 304
    ok(ada.delete("/me/data/save", headers={"If-Match": second}), 204)
    assert ada.read_all("/me/data") == []


def test_caps(ada, settings):
    settings.KINGDOM_MAX_DATA_KEYS = 1

    ok(put(ada, "x" * (64 * 1024 - 2)), 201)

    assert refusal(put(ada, "x" * (64 * 1024 - 1))) == (413, "too_large")
    assert refusal(put(ada, 1, "other")) == (409, "quota_reached")
    ok(put(ada, 1))


def fill(letter, size=64 * 1024):
    """A text that takes this many bytes as JSON, or a few less."""
    return letter * ((size - 2) // len(json.dumps(letter, ensure_ascii=False)[1:-1].encode()))


@pytest.mark.parametrize("letter", ["é", "城", "🏰", "\x01"])
def test_a_value_takes_no_more_room_than_it_is_counted_for(ada, letter):
    ok(put(ada, fill(letter)), 201)

    with connection.cursor() as cursor:
        cursor.execute("SELECT value FROM games_playerdata")
        assert len(cursor.fetchone()[0].encode()) <= 64 * 1024
    assert refusal(put(ada, fill(letter) + letter)) == (413, "too_large")


def test_a_guest_has_512_kib_in_all(sign_up, ada):
    guest = sign_up()
    for player in (guest, ada):
        for number in range(8):
            ok(put(player, fill("é"), f"save{number}"), 201)

    refused = put(guest, 1)

    assert refusal(refused) == (409, "quota_reached")
    assert refused.json()["params"]["limit"] == 512 * 1024
    change = 'mutation { putData(key: "save", value: 1) { key } }'
    assert graphql_code(guest.graphql(change)) == "quota_reached"
    ok(put(ada, 1), 201)
    ok(put(guest, fill("x", 64 * 1024 - 1), "save0"))
    ok(put(guest, 1), 201)


def test_a_guest_who_has_too_much_keeps_it_and_can_only_shrink_it(sign_up, settings):
    guest = sign_up()
    ok(put(guest, 1), 201)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE games_playerdata SET value = %s", [json.dumps("城" * 1000)])
    settings.KINGDOM_MAX_GUEST_DATA_BYTES = 100

    assert guest.read("/me/data/save")["value"] == "城" * 1000
    ok(put(guest, "塔" * 1000))
    assert refusal(put(guest, "塔" * 1001)) == (409, "quota_reached")
    ok(guest.delete("/me/data/save"), 204)
