"""A JSON Schema for editors, generated from the models.

It knows each name by its usual spelling only, and leaves formulas and ranges to the reader.
"""

import inspect
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from partcons.component import Component
from partcons.registry import Kind, classes_of
from partcons.spec.fields import Fields
from partcons.spec.sweeps import nested_kind

Schema = dict[str, Any]

_PLUGIN: Schema = {"type": "string", "pattern": ":", "description": "my_file.py:MyClass"}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def emit_warning(self, kind: Any, detail: str) -> None:
        """A default that JSON cannot hold is simply left out."""


def json_schema() -> Schema:
    """The schema of a spec file."""
    schema = Fields.model_json_schema(schema_generator=_Generator)
    schema["required"].remove("name")  # the reader takes it from the file's name
    keys: dict[Kind, str] = {
        "distribution": "distribution",
        "scheme": "scheme",
        "metric": "metrics",
    }
    for kind, key in keys.items():
        schema["$defs"][kind] = _entry(kind)
        schema["properties"][key] |= _one_or_list(_reference(kind))
    schema["properties"]["metrics"]["anyOf"][1]["minItems"] = 0
    schema["$defs"]["distributions"] = {
        "anyOf": [
            _reference("distribution"),
            {"type": "array", "items": _reference("distributions")},
        ]
    }
    return {"$schema": _Generator.schema_dialect, **schema, "title": "partcons spec"}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _one_or_list(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "array", "items": schema, "minItems": 1}]}


def _entry(kind: Kind) -> Schema:
    """A bare name, or a mapping whose keys depend on its name."""
    classes = classes_of(kind)
    names = {"anyOf": [{"enum": list(classes)}, _PLUGIN]}
    mapping = {
        "type": "object",
        "required": ["name"],
        "properties": {"name": names},
        "allOf": [
            {"if": {"properties": {"name": {"const": name}}}, "then": _parameters(cls)}
            for name, cls in classes.items()
        ],
    }
    return {"anyOf": [names, mapping]}


def _parameters(cls: type[Component]) -> Schema:
    schema = cls.model_json_schema(schema_generator=_Generator)
    properties = {"name": {"description": inspect.cleandoc(cls.__doc__ or "")}}
    for key, field in cls.model_fields.items():
        value = schema["properties"][key]
        if nested_kind(field.annotation):
            properties[key] = _reference("distributions")
        elif key in cls.settings:
            properties[key] = value
        else:
            default = {"default": value.pop("default")} if "default" in value else {}
            properties[key] = _one_or_list(value) | default
    return {
        "properties": properties,
        "required": schema.get("required", []),
        "additionalProperties": schema["additionalProperties"],
    }
