"""Saying what a JSON Schema says in fewer bytes, for a model to read. Nothing is lost."""

from collections import Counter, defaultdict
from collections.abc import Callable

from django_mcp.catalog.search.words import words_of
from django_mcp.protocol import codec
from django_mcp.schema.records import Schema

SUFFIXES = "suffixes"
SAME = "same"

_REFERENCE_BYTES = len('{"$ref":"#/$defs/10"}')
_WORTH_SHARING_BYTES = 40
_SHORT_BYTES = 1500
# What a database column's size puts on every integer.
_COLUMN_BOUNDS = {"minimum": (-(2**31), -(2**63)), "maximum": (2**31 - 1, 2**63 - 1)}


def map_children(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """Copy a schema, with a change made to each schema directly inside it."""

    def changed(child: object) -> object:
        return change(child) if isinstance(child, dict) else child

    copy = dict(schema)
    for key, value in schema.items():
        if key in ("properties", "patternProperties", "$defs", SUFFIXES):
            copy[key] = {name: changed(child) for name, child in value.items()}
        elif key in ("anyOf", "oneOf", "allOf"):
            copy[key] = [changed(child) for child in value]
        elif key in ("items", "additionalProperties"):
            copy[key] = changed(value)
    return copy


def fold(schema: Schema) -> Schema:
    schema = map_children(schema, fold)
    for key, bounds in _COLUMN_BOUNDS.items():
        if schema.get(key) in bounds:
            del schema[key]
    if "properties" in schema:
        families = _fold_families(schema["properties"], schema.get("required", ()))
        schema["properties"] = {key: _without_echo(key, item) for key, item in families.items()}
    for key in ("anyOf", "oneOf"):
        if key in schema and all(isinstance(arm, dict) for arm in schema[key]):
            schema = _fold_one_or_many(schema, key)
    return _fold_types(schema) if "anyOf" in schema else schema


def _fold_families(properties: Schema, required: list[str]) -> Schema:
    """Make one entry of ``name``, ``name__in`` and ``name__icontains``."""
    families: dict[str, Schema] = defaultdict(dict)
    for name, schema in properties.items():
        stem, mark, rest = name.partition("__")
        plain = isinstance(schema, dict) and isinstance(properties.get(stem, {}), dict)
        if stem and rest and plain and name not in required:
            families[stem][mark + rest] = schema
    folded: Schema = {}
    for name, schema in properties.items():
        stem, mark, rest = name.partition("__")
        family = families.get(stem, {})
        if name == stem and family:
            folded[name] = {**schema, SUFFIXES: _group_suffixes(family, schema)}
        elif mark + rest not in family or (stem not in properties and len(family) == 1):
            folded[name] = schema
        elif stem not in properties:
            folded[f"{stem}__*"] = {SUFFIXES: _group_suffixes(family, {})}
    return folded


def _group_suffixes(members: Schema, head: Schema) -> Schema:
    alike: dict[bytes, list[str]] = defaultdict(list)
    for suffix, schema in members.items():
        told = schema.get("description", "")
        # "Tenant is null" adds nothing to tenant__isnull.
        if "".join(words_of(told)).endswith("".join(words_of(suffix))):
            told = ""
        elif head.get("description"):
            told = told.replace(head["description"], "…")
        notes = {} if told in ("", "…") else {"description": told}
        if _shape(schema) == _shape(head):
            entry = codec.encode(f"{SAME}: {told}" if notes else SAME)
        else:
            entry = codec.encode(_shape(schema) | notes)
        alike[entry].append(suffix)
    return {" ".join(suffixes): codec.decode(entry) for entry, suffixes in alike.items()}


def _without_echo(name: str, schema: Schema) -> Schema:
    """Drop a description that only repeats the name, as one made from a label does."""
    if not isinstance(schema, dict):
        return schema
    if isinstance(schema.get("items"), dict):
        schema = schema | {"items": _without_echo(name, schema["items"])}
    told = set(words_of(schema.get("description", ""))) - {"a", "an", "the", "is", "has"}
    return _shape(schema) if told <= set(words_of(name)) else schema


def _fold_one_or_many(schema: Schema, key: str) -> Schema:
    if len(schema[key]) != 2:
        return schema
    for one, many in (schema[key], reversed(schema[key])):
        if "properties" in one and many == {"type": "array", "items": one}:
            rest = {name: value for name, value in schema.items() if name != key}
            told = rest.get("description") or one.get("description", "")
            note = f"{told} One such object, or a list of them.".strip()
            return {**one, **rest, "description": note}
    return schema


def _fold_types(schema: Schema) -> Schema:
    """Write a union as a list of types, where at most one arm says more than its type."""
    arms = schema["anyOf"]
    if not all(isinstance(arm, dict) and isinstance(arm.get("type"), str) for arm in arms):
        return schema
    types = [arm["type"] for arm in arms]
    detailed = [arm for arm in arms if len(arm) > 1]
    details = {key: value for arm in detailed for key, value in arm.items() if key != "type"}
    if (
        len(detailed) > 1
        or len(set(types)) < len(types)
        or (details and {"integer", "number"} <= set(types))
        or not details.keys().isdisjoint({"enum", "const", "anyOf", "oneOf", "allOf", "not"})
        or not schema.keys().isdisjoint({"type", *details})
    ):
        return schema
    if details.get("items") == {}:
        del details["items"]
    return {"type": types, **details, **{k: v for k, v in schema.items() if k != "anyOf"}}


def without_repeats(root: Schema) -> Schema:
    """Put often repeated shapes under ``$defs``. A short schema reads better as it is."""
    text = codec.encode(root)
    if len(text) <= _SHORT_BYTES or "$defs" in root or b'"$ref"' in text:
        return root
    uses: Counter[bytes] = Counter()
    numbers: dict[bytes, str] = {}
    definitions: Schema = {}

    def count(schema: Schema) -> Schema:
        key = codec.encode(_shape(schema))
        uses[key] += 1
        return map_children(schema, count) if uses[key] == 1 else schema

    def refer(schema: Schema) -> Schema:
        key = codec.encode(_shape(schema))
        if uses[key] * (len(key) - _REFERENCE_BYTES) - len(key) < _WORTH_SHARING_BYTES:
            return map_children(schema, refer)
        if key not in numbers:
            numbers[key] = number = str(len(numbers) + 1)
            definitions[number] = map_children(_shape(schema), refer)
        notes = {"description": schema["description"]} if "description" in schema else {}
        return {"$ref": f"#/$defs/{numbers[key]}", **notes}

    shared = map_children(map_children(root, count), refer)
    return shared | {"$defs": definitions} if definitions else shared


def _shape(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if key != "description"}
