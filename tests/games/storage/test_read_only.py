"""Values that only the app's backend may write."""

import pytest

from tests.support.client import graphql_code, ok, refusal

COINS, MY_COINS = "/players/ada/data/coins", "/me/data/coins"


def put(caller, path, value, headers=None):
    return caller.put(path, json={"value": value}, headers=headers)


def test_a_player_reads_the_apps_value_and_cannot_change_it(backend, ada):
    stored = ok(put(backend, COINS, 100), 201)

    for player in (ada, backend.with_token("ada")):
        assert refusal(put(player, MY_COINS, 999)) == (403, "forbidden")
        assert refusal(player.delete(MY_COINS)) == (403, "forbidden")
        assert refusal(put(player, COINS, 999)) == (403, "forbidden")
        for change in ('putData(key: "coins", value: 9) { key }', 'deleteData(key: "coins")'):
            assert graphql_code(player.graphql(f"mutation {{ {change} }}")) == "forbidden"
    assert ada.read(MY_COINS) == backend.read(COINS) == stored
    assert (stored["value"], stored["read_only"]) == (100, True)
    assert [one["read_only"] for one in ada.read_all("/me/data")] == [True]


def test_the_app_never_takes_a_players_value_for_its_own(backend, ada):
    assert ok(put(ada, MY_COINS, 999), 201)["read_only"] is False

    assert refusal(backend.get(COINS)) == (404, "not_found")
    ok(backend.delete(COINS), 204)
    assert ada.read(MY_COINS)["value"] == 999
    ok(put(backend, COINS, 5, {"If-None-Match": "*"}), 201)
    assert ada.read(MY_COINS)["value"] == 5


def test_two_purchases_do_not_spend_the_same_coins(backend, ada):
    unchanged = {"If-Match": put(backend, COINS, 100).headers["ETag"]}

    ok(put(backend, COINS, 40, unchanged))

    assert refusal(put(backend, COINS, 30, unchanged)) == (412, "precondition_failed")
    assert refusal(backend.delete(COINS, headers=unchanged)) == (412, "precondition_failed")
    assert backend.read(COINS)["value"] == 40


def test_the_app_and_the_player_have_separate_caps(backend, sign_up, settings):
    settings.KINGDOM_MAX_DATA_KEYS, settings.KINGDOM_MAX_GUEST_DATA_BYTES = 1, 10
    guest = sign_up()
    theirs = f"/players/{guest.id}/data"
    ok(put(guest, "/me/data/save", 1), 201)

    ok(put(backend, f"{theirs}/skins", "x" * 100), 201)

    ok(put(guest, "/me/data/save", 1000))
    assert refusal(put(backend, f"{theirs}/coins", 1)) == (409, "quota_reached")
    assert refusal(put(backend, f"{theirs}/skins", "x" * 65536)) == (413, "too_large")


def test_the_apps_write_does_not_mark_the_player_as_seen(backend, ada):
    before = backend.read("/players/ada")["last_seen_at"]

    ok(put(backend, COINS, 1), 201)

    assert backend.read("/players/ada")["last_seen_at"] == before


def test_a_banned_players_value_can_change_and_is_exported_and_erased(backend, ada):
    ok(backend.put("/players/ada/ban", json={}), 204)
    stored = ok(put(backend, COINS, 1), 201)
    assert backend.read("/players/ada/export")["data"] == [stored]

    ok(backend.delete("/players/ada"), 204)

    assert refusal(put(backend, COINS, 2)) == (404, "not_found")
    backend.add_player("ada")
    assert refusal(backend.get(COINS)) == (404, "not_found")


@pytest.mark.parametrize("key", ["a b", "x" * 65])
def test_a_bad_key_is_refused(backend, ada, key):
    assert refusal(put(backend, f"/players/ada/data/{key}", 1)) == (400, "invalid_request")


def test_over_graphql(backend, ada):
    which = 'playerId: "ada", key: "coins"'

    backend.query(f"mutation {{ putPlayerData({which}, value: 7) {{ key }} }}")

    read = backend.query(f"{{ playerData({which}) {{ value readOnly }} }}")
    assert read == {"playerData": {"value": 7, "readOnly": True}}
    backend.query(f"mutation {{ deletePlayerData({which}) }}")
    ok(put(ada, MY_COINS, 1), 201)
