"""Writing the simple parts of a very long schema as one line each, for a model to read."""

from typing import Any

from django_mcp.catalog.search.folding import map_children
from django_mcp.protocol import codec
from django_mcp.schema.records import Schema

LEGEND = "'type, limits: description' is short for a schema, and [x] for an array of x."

_LIMITS = ("format", "minimum", "maximum", "minLength", "maxLength", "default")


def abbreviate(schema: Schema) -> Any:
    """Return a schema as one string if that can say it all, and else with its parts shortened."""
    schema = map_children(schema, abbreviate)
    if schema.get("type") == "array" and isinstance(schema.get("items"), str):
        schema["type"] = f"[{schema.pop('items')}]"
    kind = schema.get("type") or schema.get("$ref")
    others = schema.keys() - {"description", *_LIMITS}
    if not kind or len(others) > 1:
        return schema
    limits = [f"{key} {codec.encode(schema[key]).decode()}" for key in _LIMITS if key in schema]
    line = ", ".join([kind if isinstance(kind, str) else "|".join(kind), *limits])
    return f"{line}: {schema['description']}" if schema.get("description") else line
