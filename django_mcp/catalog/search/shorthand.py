"""A long, repetitive schema at its shortest, for a model to read. It is not JSON Schema."""

from collections import defaultdict
from typing import Any

from django_mcp.catalog.search.folding import map_children, without_repeats
from django_mcp.protocol import codec
from django_mcp.schema.records import Schema

LEGEND = "'type, limits: description' is short for a schema, and [x] for an array of x."

_LIMITS = ("format", "minimum", "maximum", "minLength", "maxLength", "default")
_WORTH_GROUPING_BYTES = 40


def condense(root: Schema) -> Schema:
    return map_children(without_repeats(_group_alike(root)), _abbreviate)


def _group_alike(schema: Schema) -> Schema:
    """Make one pattern of the optional properties that differ in name alone."""
    schema = map_children(schema, _group_alike)
    if "properties" not in schema or "patternProperties" in schema:
        return schema
    alike: dict[bytes, list[str]] = defaultdict(list)
    for name, member in schema["properties"].items():
        if name.isidentifier() and name not in schema.get("required", ()):
            alike[codec.encode(member)].append(name)
    patterns = {}
    for member, names in alike.items():
        if (len(names) - 1) * len(member) >= _WORTH_GROUPING_BYTES:
            patterns[f"^({'|'.join(names)})$"] = codec.decode(member)
            for name in names:
                del schema["properties"][name]
    if patterns and not schema["properties"]:
        del schema["properties"]
    return schema | {"patternProperties": patterns} if patterns else schema


def _abbreviate(schema: Schema) -> Any:
    """Return a schema as one string if that can say it all, and else with its parts shortened."""
    schema = map_children(schema, _abbreviate)
    if schema.get("type") == "array" and isinstance(schema.get("items"), str):
        schema["type"] = f"[{schema.pop('items')}]"
    if schema.get("type") == "object" and schema.keys() & {"properties", "patternProperties"}:
        del schema["type"]
    kind = schema.get("type") or schema.get("$ref")
    others = schema.keys() - {"description", *_LIMITS}
    if not kind or len(others) > 1:
        return schema
    limits = [f"{key} {codec.encode(schema[key]).decode()}" for key in _LIMITS if key in schema]
    line = ", ".join([kind if isinstance(kind, str) else "|".join(kind), *limits])
    return f"{line}: {schema['description']}" if schema.get("description") else line
