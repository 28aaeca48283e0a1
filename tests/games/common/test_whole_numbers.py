"""Wherever a request takes a whole number, it takes `3.0` and `"3"` too."""

from importlib import import_module

import pytest

from games.common.errors import Problem
from games.common.shapes import Input
from tests.support.client import ok, pointers


def list_shapes(base=Input):
    return [found for shape in base.__subclasses__() for found in (shape, *list_shapes(shape))]


def find_numbers(schema, wrap=lambda value: value):
    """For each place that takes a whole number: one that fits, and how to put a value there."""
    if schema.get("type") == "integer":
        yield schema.get("minimum", 3), wrap
    for option in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from find_numbers(option, wrap)
    for item in filter(None, (schema.get("items"), *schema.get("prefixItems", ()))):
        yield from find_numbers(item, lambda value: wrap([value]))
    if isinstance(others := schema.get("additionalProperties"), dict):
        yield from find_numbers(others, lambda value: wrap({"key": value}))
    for name, field in schema.get("properties", {}).items():
        yield from find_numbers(field, lambda value, name=name: wrap({name: value}))


def read(shape, data):
    try:
        return shape.read(data).model_dump_json()
    except Problem as problem:
        return problem.faults


def test_every_shape_reads_them_alike():
    import_module("config.urls")
    places = [
        (shape, *place)
        for shape in list_shapes()
        for place in find_numbers(shape.model_json_schema())
    ]

    misread = [
        (shape.__name__, wrap(spelt))
        for shape, number, wrap in places
        for spelt in (float(number), f" {number}")
        if read(shape, wrap(spelt)) != read(shape, wrap(number))
    ]

    assert misread == []
    assert any(wrap(0) == {"stars": [0]} for _, _, wrap in places)


def test_the_items_of_a_list_are_stored_as_numbers(backend):
    scenario = ok(backend.put("/scenarios/a", json={"name": "A", "stars": [1, 2.0, "3"]}), 201)

    assert repr(scenario["stars"]) == "[1, 2, 3]"


@pytest.mark.parametrize("wrong", [2.5, "2.5", "2.000", "two", "", None, True, [2]])
def test_any_other_item_is_refused_at_its_place(backend, wrong):
    answer = backend.put("/scenarios/a", json={"name": "A", "stars": [1, wrong, 3]})

    assert pointers(answer) == ["/stars/1"]
