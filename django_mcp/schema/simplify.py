"""OpenAPI 3.0, OpenAPI 3.1 and JSON Schema, reduced to one simple form of JSON Schema 2020-12.

In that form nothing is referenced, and a schema has one ``type``, or an ``anyOf`` of schemas
that have one, or neither, in which case it allows anything.
"""

import math
from collections.abc import Iterator
from typing import Any, Literal

from django_mcp.schema.records import Schema

# How deep references are followed. A densely linked API gets the first depth that stays small.
_DEPTHS = (8, 3, 2, 1)
_MAX_NODES = 1500
_KEPT = (
    *("description", "default", "enum", "format", "pattern", "minLength", "maxLength"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minItems", "maxItems", "uniqueItems"),
)
_ANNOTATIONS = ("description", "default")
_TYPE_NAMES = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    dict: "object",
    list: "array",
    type(None): "null",
}


def type_name(value: Any) -> str:
    return _TYPE_NAMES.get(type(value), "number")


def variants(schema: Schema) -> list[Schema]:
    found: list[Schema] = schema.get("anyOf") or [schema]
    return found


def types_of(schema: Schema) -> set[str]:
    """Return the types that a simple schema allows. None at all means any."""
    return {variant["type"] for variant in variants(schema) if "type" in variant}


def is_upload(schema: Schema) -> bool:
    return any(variant.get("format") == "binary" for variant in variants(schema))


def has_upload(schema: Schema) -> bool:
    return is_upload(schema) or any(map(has_upload, _children(schema)))


def _children(schema: Schema) -> Iterator[Schema]:
    for variant in variants(schema):
        yield from variant.get("properties", {}).values()
        if "items" in variant:
            yield variant["items"]


def resolve(node: Schema, document: Schema) -> Schema:
    """Follow a reference within a document. One that leads nowhere allows anything."""
    if "$ref" not in node:
        return node
    target: Any = document if node["$ref"].startswith("#") else {}
    for step in node["$ref"].split("/")[1:]:
        if isinstance(target, list):
            target = {str(index): each for index, each in enumerate(target)}
        target = target.get(step.replace("~1", "/").replace("~0", "~"), {})
    return target if isinstance(target, dict) else {}


def simplify(schema: Schema, document: Schema, without: Literal["readOnly", "writeOnly"]) -> Schema:
    for depth in _DEPTHS:
        simplifier = _Simplifier(document, without, depth)
        simple = simplifier.visit(schema, ())
        if simplifier.nodes <= _MAX_NODES:
            break
    return simple


class _Simplifier:
    def __init__(self, document: Schema, without: str, depth: int) -> None:
        self.document = document
        self.without = without
        self.depth = depth
        self.nodes = 0

    def visit(self, node: Any, trail: tuple[str, ...]) -> Schema:
        self.nodes += 1
        if not isinstance(node, dict):
            return {}
        parts = [self.visit(part, trail) for part in node.get("allOf", ())]
        if "$ref" in node:
            parts.append(self._follow(node, trail))
        # A value often fits two arms of a generated oneOf, so each is read as an anyOf.
        if arms := node.get("oneOf") or node.get("anyOf"):
            parts.append(union([self.visit(arm, trail) for arm in arms]))
        merged = self._own(node, trail)
        for part in parts:
            merged = _merge(part, merged)
        if True in (node.get("nullable"), node.get("x-nullable")):
            merged = _merge(union([merged, {"type": "null"}]), _annotations(merged))
        return merged

    def _follow(self, node: Schema, trail: tuple[str, ...]) -> Schema:
        target = resolve(node, self.document)
        exhausted = self.nodes > _MAX_NODES and self.depth > 1
        if exhausted or len(trail) >= self.depth or trail.count(node["$ref"]) >= 2:
            if "properties" in target:
                return {"type": "object", "description": "Its fields are not listed at this depth."}
            if node["$ref"] in trail:
                return {}
        return self.visit(target, (*trail, node["$ref"]))

    def _own(self, node: Schema, trail: tuple[str, ...]) -> Schema:
        own = {key: node[key] for key in _KEPT if key in node and _is_usable(node[key])}
        if "const" in node:
            own["enum"] = [node["const"]]
        if not own.get("description") and isinstance(node.get("title"), str):
            own["description"] = node["title"]
        for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
            # In OpenAPI 3.0 these are flags on the inclusive bound.
            if isinstance(own.get(exclusive), bool) and own.pop(exclusive) and bound in own:
                own[exclusive] = own.pop(bound)
        kinds = node.get("type") or _implied_types(node, own.get("enum", []))
        kinds = [kinds] if isinstance(kinds, str) else kinds
        if None in own.get("enum", ()):
            kinds = [*kinds, "null"]
        known = [kind for kind in dict.fromkeys(kinds) if kind in _TYPE_NAMES.values()]
        if not known:
            return own
        typed = [self._typed(kind, node, own, trail) for kind in known]
        return (union(typed) if len(typed) > 1 else typed[0]) | _annotations(own)

    def _typed(self, kind: str, node: Schema, own: Schema, trail: tuple[str, ...]) -> Schema:
        if kind == "null":
            return {"type": kind}
        schema = {"type": kind} | {k: v for k, v in own.items() if k not in _ANNOTATIONS}
        if "enum" in own:
            fitting = {kind, "integer" if kind == "number" else kind}
            schema["enum"] = [value for value in own["enum"] if type_name(value) in fitting]
            if not schema["enum"]:
                del schema["enum"]
        if kind == "array":
            schema["items"] = self.visit(node.get("items", {}), trail)
        elif kind == "object":
            schema |= self._members(node, trail)
        return schema

    def _members(self, node: Schema, trail: tuple[str, ...]) -> Schema:
        members: Schema = {}
        if "properties" in node:
            members["properties"] = {
                name: self.visit(member, trail)
                for name, member in node["properties"].items()
                if not (isinstance(member, dict) and member.get(self.without))
            }
            listed = node["required"] if isinstance(node.get("required"), list) else []
            if required := [name for name in members["properties"] if name in listed]:
                members["required"] = required
        if node.get("additionalProperties", False) is not False:
            members["additionalProperties"] = self.visit(node["additionalProperties"], trail)
        return members


def _is_usable(value: Any) -> bool:
    return value is not None and not (isinstance(value, float) and not math.isfinite(value))


def _implied_types(node: Schema, choices: list[Any]) -> list[str]:
    if "properties" in node:
        return ["object"]
    return ["array"] if "items" in node else [type_name(choice) for choice in choices]


def _annotations(schema: Schema) -> Schema:
    return {key: schema[key] for key in _ANNOTATIONS if key in schema}


def union(arms: list[Schema]) -> Schema:
    flat: list[Schema] = []
    for arm in arms:
        flat.extend(variant for variant in variants(arm) if variant not in flat)
    if any("type" not in variant for variant in flat):
        return {}
    return flat[0] if len(flat) == 1 else {"anyOf": flat}


def _merge(base: Schema, over: Schema) -> Schema:
    """Combine two schemas that both hold. Where they differ, the second says it."""
    if "anyOf" in base or "anyOf" in over:
        notes = _annotations(base) | _annotations(over)
        lefts, rights = ([_bare(v, notes) for v in variants(side)] for side in (base, over))
        arms = [
            _merge(left, right)
            for left in lefts
            for right in rights
            if len({left.get("type"), right.get("type")} - {None}) < 2
        ]
        return union(arms or lefts) | notes
    merged = base | over
    if "properties" in base and "properties" in over:
        merged["properties"] = base["properties"] | over["properties"]
    if "required" in base and "required" in over:
        merged["required"] = list(dict.fromkeys(base["required"] + over["required"]))
    return merged


def _bare(variant: Schema, notes: Schema) -> Schema:
    """Take from one arm of a union what the union itself says."""
    return {key: value for key, value in variant.items() if key not in notes or notes[key] != value}
