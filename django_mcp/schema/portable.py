"""Simple schemas, as they are published: within what every client and model API accepts.

One keyword that a client dislikes can cost it the whole tool list, so a constraint that is not
portable is loosened or moved into the description. The view still enforces it.
"""

import re
from typing import Any

from django_mcp.schema.notes import describe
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
    "uuid": "UUID",
    "ipv4": "IPv4",
    "ipv6": "IPv6",
    "byte": "base64",
    **{name: name for name in ("email", "decimal", "duration")},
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
    kinds = variants(schema)
    valued = [variant for variant in kinds if variant.get("type") != "null"]
    arms: list[Schema] = []
    for variant in kinds:
        # What is said of one arm among several stays with that arm.
        own = _description(variant, variant.get("description", "")) if len(valued) > 1 else ""
        first, *others = _arms(variant)
        arms += [first | {"description": own} if own else first, *others]
    arms = [arm for index, arm in enumerate(arms) if arm not in arms[:index]]
    published: Schema = dict(arms[0]) if len(arms) == 1 else {"anyOf": arms}
    only = valued[0] if len(valued) == 1 else {}
    if description := _description(only, schema.get("description") or only.get("description", "")):
        published["description"] = description
    if "default" in schema:
        published["default"] = schema["default"]
    return published


def _description(variant: Schema, text: str) -> str:
    """Add to a description what the portable keywords leave unsaid."""
    sentences = [
        f"Also takes {name!r}. {member.get('description', '')}".strip()
        for name, member in variant.get("properties", {}).items()
        if not PORTABLE_KEY.fullmatch(name)
    ]
    return describe(
        text,
        form=_FORMATS.get(variant.get("format", "")),
        unlisted=[] if variant.get("type") == "string" else variant.get("enum", []),
        sentences=sentences,
    )


def _arms(variant: Schema) -> list[Schema]:
    kind = variant.get("type")
    if kind is None:
        return _ANY
    if variant.get("format") == "binary":
        return [FILE]
    if kind == "string":
        return _string(variant)
    arm: Schema = {"type": kind}
    if kind == "array":
        arm |= _picked(variant, "minItems", "maxItems")
        # Spelling out every type a second time would say nothing.
        arm["items"] = portable(variant["items"]) if variant["items"] else {}
    elif kind == "object":
        arm |= _members(variant)
    elif "enum" not in variant:
        arm |= _bounds(variant)
    return [arm]


def _picked(variant: Schema, *keys: str) -> Schema:
    return {key: variant[key] for key in keys if key in variant}


def _string(variant: Schema) -> list[Schema]:
    if "enum" in variant:
        # Gemini refuses an enum that holds anything but strings that are not empty.
        words = list(dict.fromkeys(filter(None, variant["enum"])))
        blank = [{"type": "string", "maxLength": 0}] if "" in variant["enum"] else []
        return [{"type": "string", "enum": words}, *blank] if words else blank
    arm = _picked(variant, "type", "minLength", "maxLength")
    if variant.get("format") == "date-time":
        arm["format"] = "date-time"
    if "pattern" in variant and _PORTABLE_PATTERN.fullmatch(variant["pattern"]):
        arm["pattern"] = variant["pattern"]
    return [arm]


def _members(variant: Schema) -> Schema:
    members: Schema = {}
    properties = variant.get("properties", {})
    if kept := {k: portable(v) for k, v in properties.items() if PORTABLE_KEY.fullmatch(k)}:
        members["properties"] = kept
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


def lenient(schema: Schema) -> Schema:
    """Publish the schema of an output: its shape and its descriptions, and no other promise.

    Clients fail a call whose result breaks it, and a result may be narrowed or cut.
    """
    arms: list[Schema] = []
    for variant in variants(schema):
        arm = {"type": variant["type"]} if "type" in variant else {}
        if "items" in variant:
            arm["items"] = lenient(variant["items"]) if variant["items"] else {}
        if properties := variant.get("properties"):
            arm["properties"] = {
                name: lenient(member)
                for name, member in properties.items()
                if PORTABLE_KEY.fullmatch(name)
            }
        arms.extend(new for new in ([arm] if arm else _ANY) if new not in arms)
    published: Schema = dict(arms[0]) if len(arms) == 1 else {"anyOf": arms}
    if description := describe(schema.get("description", "")):
        published["description"] = description
    return published
