"""A proxy that compresses an answer marks its `ETag`, and the client sends that back."""

import pytest

from tests.support.client import graphql_code, ok, refusal

pytestmark = pytest.mark.parametrize(
    "marked",
    ['"{}-gzip"', '"{}-br"', 'W/"{}-zstd"', '"{}--gzip"', '"{}"-gzip', "{};gzip", '"a", W/"{}"'],
)


def mark(marked, answer):
    return marked.format(answer.headers["ETag"].removeprefix("W/").strip('"'))


def test_a_marked_tag_guards_a_value_as_the_plain_one_does(ada, marked):
    def put(header, tag):
        return ada.put("/me/data/save", json={"value": 1}, headers={header: tag})

    first = mark(marked, put("If-None-Match", "*"))
    assert refusal(put("If-None-Match", first)) == (412, "precondition_failed")
    ok(ada.get("/me/data/save", headers={"If-Match": first}))

    ok(second := put("If-Match", first))

    for stale in (first, marked.format("unknown")):
        assert refusal(put("If-Match", stale)) == (412, "precondition_failed")
    delete = 'mutation($tag: String) { deleteData(key: "save", ifMatch: $tag) }'
    assert graphql_code(ada.graphql(delete, tag=first)) == "precondition_failed"
    assert ada.query(delete, tag=mark(marked, second))["deleteData"]


def test_whatever_has_a_tag_is_not_sent_again(ada, game, marked):
    ok(ada.put("/me/data/save", json={"value": 1}), 201)
    files = [ada.origin + path for path in ("/api/engine.zip", "/static/play/main.js")]

    for path in (game, "/me/data/save", *files):
        known = {"If-None-Match": mark(marked, ada.get(path))}
        other = {"If-None-Match": marked.format("0" * 32)}
        assert [ada.get(path, headers=tag).status_code for tag in (known, other)] == [304, 200]
