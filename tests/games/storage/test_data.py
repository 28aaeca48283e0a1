import pytest

from tests.support.client import graphql_code, ok, refusal


def put(player, value, key="save", **headers):
    headers = {name.replace("_", "-"): tag for name, tag in headers.items()}
    return player.put(f"/me/data/{key}", json={"value": value}, headers=headers)


@pytest.mark.parametrize("value", [None, "", 0, 1.5, False, [], {"b": None, "a": ["", "🏰"]}])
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
