"""The schema of a form that a person is asked to fill in."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured
from rest_framework import serializers
from rest_framework.fields import empty

from django_mcp.schema.records import Schema

# Subclasses come before their parents.
_KINDS: tuple[tuple[Any, Schema], ...] = (
    (serializers.BooleanField, {"type": "boolean"}),
    (serializers.IntegerField, {"type": "integer"}),
    (serializers.FloatField | serializers.DecimalField, {"type": "number"}),
    (serializers.EmailField, {"type": "string", "format": "email"}),
    (serializers.URLField, {"type": "string", "format": "uri"}),
    (serializers.DateTimeField, {"type": "string", "format": "date-time"}),
    (serializers.DateField, {"type": "string", "format": "date"}),
    (serializers.CharField | serializers.UUIDField | serializers.TimeField, {"type": "string"}),
)
_LIMITS = {
    "min_length": "minLength",
    "max_length": "maxLength",
    "min_value": "minimum",
    "max_value": "maximum",
}


def form_schema(serializer: serializers.Serializer[Any]) -> Schema:
    """Describe a serializer in the small, flat subset of JSON Schema that elicitation allows."""
    fields = {
        name: field
        for name, field in serializer.fields.items()
        if not field.read_only and not isinstance(field, serializers.HiddenField)
    }
    return {
        "type": "object",
        "properties": {name: _field_schema(field) for name, field in fields.items()},
        "required": [name for name, field in fields.items() if field.required],
    }


def _field_schema(field: Any) -> Schema:
    schema = _choices(field) if isinstance(field, serializers.ChoiceField) else _scalar(field)
    schema["title"] = str(field.label)
    if field.help_text:
        schema["description"] = str(field.help_text)
    if field.default not in (empty, None) and not callable(field.default):
        if schema["type"] == "array":
            # Sorted, as every process must put the very same question.
            schema["default"] = sorted(str(choice) for choice in field.default)
        elif schema["type"] == "string":
            schema["default"] = str(field.to_representation(field.default))
        else:
            schema["default"] = (
                float(field.default) if schema["type"] == "number" else field.default
            )
    return schema


def _choices(field: serializers.ChoiceField) -> Schema:
    options = [{"const": str(value), "title": str(label)} for value, label in field.choices.items()]
    if isinstance(field, serializers.MultipleChoiceField):
        return {"type": "array", "items": {"anyOf": options}}
    return {"type": "string", "oneOf": options}


def _scalar(field: Any) -> Schema:
    for kind, schema in _KINDS:
        if isinstance(field, kind):
            limits = {key: getattr(field, name, None) for name, key in _LIMITS.items()}
            return schema | {
                key: limit if isinstance(limit, int) else float(limit)
                for key, limit in limits.items()
                if limit is not None
            }
    raise ImproperlyConfigured(
        f"A form cannot hold the {type(field).__name__} {field.field_name!r}: "
        "use text, number, boolean, date and choice fields."
    )
