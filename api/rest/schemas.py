"""Shapes as JSON Schema, in the forms from which generators make good clients."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from games.common.shapes import Input
from games.records.shapes import Record

KNOWN_VALUES = "x-extensible-enum"
# What every generated enum has already.
_TAKEN_IN_KOTLIN = {"entries", "name", "ordinal", "value"}
_REFERENCE = "#/components/schemas/{model}"


def describe(shape: type[BaseModel]) -> dict[str, Any]:
    """The shape's schema, with those of its parts under `$defs`."""
    if not issubclass(shape, Input):
        return shape.model_json_schema(
            ref_template=_REFERENCE, schema_generator=Answers, mode="serialization"
        )
    generator = Records if shape is Record else Requests
    return shape.model_json_schema(ref_template=_REFERENCE, schema_generator=generator)


def refer_to(shape: type[BaseModel]) -> dict[str, str]:
    return {"$ref": _REFERENCE.format(model=shape.__name__)}


def close_enum(values: list[str]) -> dict[str, Any]:
    """If a value would not compile as a member's name, all members get names with capitals."""
    if _TAKEN_IN_KOTLIN.isdisjoint(values):
        return {"enum": values}
    return {"enum": values, "x-enum-varnames": [v.title().replace("_", "") for v in values]}


class Answers(GenerateJsonSchema):
    def enum_schema(self, schema: core_schema.EnumSchema) -> JsonSchemaValue:
        """A string that names its values, so that a client survives a new one.

        With `enum`, generated code would refuse a new value. Of `anyOf` an enum and a string,
        openapi-generator makes a class with no fields.
        """
        described = super().enum_schema(schema)
        described[KNOWN_VALUES] = described.pop("enum")
        return described

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        """Any value includes null. Generators can't name the type of a choice between the two."""
        described = super().nullable_schema(schema)
        return {} if {} in described.get("anyOf", ()) else described

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """Generators take a field with a `default` to be always there, even in a request."""
        described = super().default_schema(schema)
        default = described.pop("default", None)
        if default not in (None, []) and self.mode == "validation":
            described["x-default"] = default
        return described

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def generate(self, *args: Any, **kwargs: Any) -> JsonSchemaValue:
        # A field's description is added late, so its default can join it only now.
        text = json.dumps(super().generate(*args, **kwargs))
        return json.loads(text, object_hook=_describe_default)  # type: ignore[no-any-return]


class Requests(Answers):
    def enum_schema(self, schema: core_schema.EnumSchema) -> JsonSchemaValue:
        """Closed, so that a misspelt value does not compile."""
        described = GenerateJsonSchema.enum_schema(self, schema)
        return described | close_enum(described["enum"])

    def normalize_name(self, name: str) -> str:
        is_shape = name.endswith(("Input", "Options", "Changes", "Query"))
        return super().normalize_name(name if is_shape else f"{name}Input")


class Records(Answers):
    """A record is an answer that is sent back as it came, so its sets are open both ways."""

    def normalize_name(self, name: str) -> str:
        shared = {"SectionInput": "RecordSection", "NomadTileInput": "RecordNomadTile"}
        return super().normalize_name(shared.get(name, name))


def _describe_default(schema: dict[str, Any]) -> dict[str, Any]:
    if "x-default" in schema:
        default = f"By default `{json.dumps(schema['x-default'])}`."
        schema["description"] = f"{schema.get('description', '')} {default}".strip()
    return schema
