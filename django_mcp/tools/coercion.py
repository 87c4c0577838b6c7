"""Undoing what clients do to values: numbers, lists and objects often arrive as JSON text."""

from decimal import Decimal
from typing import Any

from django_mcp.protocol import codec
from django_mcp.schema.records import Schema
from django_mcp.schema.simplify import is_upload, type_name, types_of, variants
from django_mcp.tools.uploads import read_upload


def fits(value: Any, types: set[str]) -> bool:
    kind = type_name(value)
    return not types or kind in types or (kind == "integer" and "number" in types)


def coerce(value: Any, schema: Schema) -> Any:
    """Return the value that the client meant. What cannot be mended is left for the judge."""
    if type(value) is str:
        if schema.get("type") == "string" and "format" not in schema:
            return value
        value = _from_text(value, {"object"} if is_upload(schema) else types_of(schema))
    elif type(value) is float and value.is_integer() and not fits(value, types_of(schema)):
        return int(value)
    if type(value) is list:
        shapes = [variant["items"] for variant in variants(schema) if "items" in variant]
        return [coerce(item, shapes[0]) for item in value] if len(shapes) == 1 else value
    if type(value) is dict:
        return read_upload(value) if is_upload(schema) else _coerce_members(value, schema)
    return value


def _coerce_members(value: dict[str, Any], schema: Schema) -> dict[str, Any]:
    shapes = [variant["properties"] for variant in variants(schema) if "properties" in variant]
    if not shapes:
        return value
    coerced = {}
    for name, member in value.items():
        known = [shape[name] for shape in shapes if name in shape]
        # The arms of a union may disagree on a field, and then only the serializer can tell.
        agreed = known and all(types_of(other) == types_of(known[0]) for other in known[1:])
        coerced[name] = coerce(member, known[0]) if agreed else member
    return coerced


def _from_text(text: str, types: set[str]) -> Any:
    if not types or "string" in types:
        return text
    try:
        value = codec.decode(text)
    except ValueError:
        return text
    if not fits(value, types):
        return text
    # A float would round away the last digits of a long decimal.
    if type(value) is float and Decimal(repr(value)) != Decimal(text):
        return Decimal(text)
    return value
