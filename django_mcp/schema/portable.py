"""Simple schemas, as they are published: within what every client and model API accepts.

One keyword that a client dislikes can cost it the whole tool list, so a constraint that is not
portable is loosened or moved into the description. The view still enforces it.
"""

import re
from typing import Any

from django_mcp.schema.records import Schema
from django_mcp.schema.simplify import variants

PORTABLE_KEY = re.compile(r"[A-Za-z0-9_.-]{1,64}")

FILE: Schema = {
    "type": "object",
    "properties": {
        "filename": {"type": "string"},
        "content_base64": {"type": "string"},
        "content_type": {"type": "string"},
    },
    "required": ["filename", "content_base64"],
}
# Some clients show a schema with no type as a string.
_ANY: list[Schema] = [
    {"type": "object"},
    {"type": "array", "items": {}},
    *({"type": kind} for kind in ("string", "number", "boolean", "null")),
]
_FORMATS = {
    "date": "YYYY-MM-DD",
    "time": "hh:mm:ss",
    "uri": "URL",
    "byte": "base64",
    **{name: name for name in ("uuid", "email", "decimal", "duration", "ipv4", "ipv6")},
}
# What Python, JavaScript (with its u flag) and RE2 read alike. Python's \w takes any alphabet.
_ESCAPE = r"\\[dDsSnrt^$\\.*+?()\[\]{}|/]"
_PORTABLE_PATTERN = re.compile(
    rf"(?:{_ESCAPE}|\[\^?(?:{_ESCAPE}(?!-[^\]])|\\[.-]|[^\\\[\]])++\]|\(\?:|\((?!\?)"
    r"|(?:[*+?]|\{\d+(?:,\d*)?\})\??(?![*+?{])|[^\\\[\]{}(*+?])*+"
)
# A database column's own bounds, which tell a model nothing.
_HUGE = 2**31 - 1


def portable(schema: Schema) -> Schema:
    """Publish the schema of an input."""
    notes: list[str] = [schema.get("description", "")]
    arms = [arm for variant in variants(schema) for arm in _arms(variant, notes)]
    published: Schema = dict(arms[0]) if len(arms) == 1 else {"anyOf": arms}
    if description := " ".join(dict.fromkeys(filter(None, notes))):
        published["description"] = description
    if "default" in schema:
        published["default"] = schema["default"]
    return published


def _arms(variant: Schema, notes: list[str]) -> list[Schema]:
    if "type" not in variant:
        return _ANY
    if variant.get("format") == "binary":
        return [FILE]
    arm: Schema = {
        key: variant[key] for key in ("type", "minLength", "maxLength") if key in variant
    }
    if variant.get("description", notes[0]) != notes[0]:
        arm["description"] = variant["description"]
    if variant.get("format") == "date-time":
        arm["format"] = "date-time"
    elif variant.get("format") in _FORMATS:
        notes.append(f"({_FORMATS[variant['format']]})")
    if "pattern" in variant and _PORTABLE_PATTERN.fullmatch(variant["pattern"]):
        arm["pattern"] = variant["pattern"]
    if variant["type"] == "array":
        arm |= {key: variant[key] for key in ("minItems", "maxItems") if key in variant}
        arm["items"] = portable(variant["items"])
    elif variant["type"] == "object":
        arm |= _members(variant, notes)
    arm |= _bounds(variant)
    return _choices(arm, variant["enum"], notes) if "enum" in variant else [arm]


def _members(variant: Schema, notes: list[str]) -> Schema:
    members: Schema = {}
    properties = variant.get("properties", {})
    if kept := {k: portable(v) for k, v in properties.items() if PORTABLE_KEY.fullmatch(k)}:
        members["properties"] = kept
    for name in properties.keys() - kept.keys():
        notes.append(f"Also takes {name!r}. {properties[name].get('description', '')}".strip())
    if required := [name for name in variant.get("required", ()) if name in kept]:
        members["required"] = required
    if variant.get("additionalProperties"):
        members["additionalProperties"] = portable(variant["additionalProperties"])
    return members


def _bounds(variant: Schema) -> Schema:
    step = 1 if variant["type"] == "integer" else 0
    bounds: dict[str, Any] = {}
    for key, exclusive, inward in (
        ("minimum", "exclusiveMinimum", step),
        ("maximum", "exclusiveMaximum", -step),
    ):
        value = variant.get(exclusive, variant.get(key))
        if isinstance(value, int | float) and abs(value) < _HUGE:
            bounds[key] = value + inward if exclusive in variant else value
    return bounds


def _choices(arm: Schema, choices: list[Any], notes: list[str]) -> list[Schema]:
    """Keep an enum only of strings that are not empty: Gemini refuses any other."""
    if arm["type"] != "string":
        if not all(f"`{choice}`" in notes[0] for choice in choices):
            notes.append(f"One of: {', '.join(map(str, choices))}.")
        return [arm]
    words = [choice for choice in choices if choice]
    blank = [{"type": "string", "maxLength": 0}] if "" in choices else []
    return [{"type": "string", "enum": words}, *blank] if words else blank


def lenient(schema: Schema) -> Schema:
    """Publish the schema of an output: its shape and its descriptions, and no other promise.

    Clients fail a call whose result breaks it, and a result may be narrowed or cut.
    """
    arms: list[Schema] = []
    for variant in variants(schema):
        arm = {"type": variant["type"]} if "type" in variant else {}
        if "items" in variant:
            arm["items"] = lenient(variant["items"])
        if properties := variant.get("properties"):
            arm["properties"] = {
                name: lenient(member)
                for name, member in properties.items()
                if PORTABLE_KEY.fullmatch(name)
            }
        arms.extend(new for new in ([arm] if arm else _ANY) if new not in arms)
    published: Schema = dict(arms[0]) if len(arms) == 1 else {"anyOf": arms}
    if schema.get("description"):
        published["description"] = schema["description"]
    return published
