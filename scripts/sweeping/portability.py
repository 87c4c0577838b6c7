"""What clients and model APIs refuse in a tool's definition.

It shares no code with the package, so that a mistake there cannot hide itself here.
"""

import re

from jsonschema import Draft7Validator, Draft202012Validator

NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
KEY = re.compile(r"[A-Za-z0-9_.-]{1,64}")
TYPES = ("object", "array", "string", "integer", "number", "boolean", "null")
# No $ref, $schema, nullable, oneOf, allOf, const or exclusive bound is among them.
KEYWORDS = {
    *("type", "anyOf", "description", "default", "enum", "format", "pattern"),
    *("properties", "required", "additionalProperties", "items", "minItems", "maxItems"),
    *("minLength", "maxLength", "minimum", "maximum"),
}
# Lookaround, named groups, flags and possessive quantifiers.
FOREIGN_SYNTAX = re.compile(r"\(\?(?!:)|[*+?}]\+")
# What may follow a backslash in JavaScript with its u flag, and means the same in Python and RE2.
SHARED_ESCAPES = set("dDsSnrt^$\\.*+?()[]{}|/")
META_VALIDATORS = {
    "2020-12": Draft202012Validator(Draft202012Validator.META_SCHEMA),
    "draft 7": Draft7Validator(Draft7Validator.META_SCHEMA),
}


def faults_of(tool):
    """List what is wrong with one entry of tools/list."""
    faults = []
    if not NAME.fullmatch(tool["name"]):
        faults.append("name: not 1 to 64 letters, digits, _ or -")
    if not tool.get("description"):
        faults.append("description: empty")
    if "readOnlyHint" not in tool.get("annotations", {}):
        faults.append("annotations: no readOnlyHint")
    inputs = tool["inputSchema"]
    if "properties" not in inputs or inputs.get("additionalProperties") is not False:
        faults.append("inputSchema: not a closed object with properties")
    for key in ("inputSchema", "outputSchema"):
        if key in tool:
            faults += _root_faults(tool[key], key)
    return faults


def subschemas(schema, where=""):
    """Yield a schema and every schema inside it, each with the way to it."""
    yield schema, where
    for name, member in schema.get("properties", {}).items():
        yield from subschemas(member, f"{where}.{name}")
    for arm in schema.get("anyOf", ()):
        yield from subschemas(arm, where)
    for key, step in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(key), dict):
            yield from subschemas(schema[key], where + step)


def _root_faults(root, label):
    invalid = [
        f"{label}: not valid {draft}: {error.message}"
        for draft, validator in META_VALIDATORS.items()
        for error in validator.iter_errors(root)
    ]
    if invalid:
        return invalid
    faults = [
        f"{where}: {fault}"
        for schema, where in subschemas(root, label)
        for fault in (*_structure_faults(schema, where), *_value_faults(schema))
    ]
    if root.get("type") != "object" or "anyOf" in root:
        faults.append(f"{label}: the root is not a plain object")
    return faults


def _structure_faults(schema, where):
    for keyword in sorted(schema.keys() - KEYWORDS):
        yield f"the keyword {keyword}"
    if "type" in schema and schema["type"] not in TYPES:
        yield "a list of types"
    # The items of an array may be anything at all.
    if not {"type", "anyOf"} & schema.keys() and not (where.endswith("[]") and not schema):
        yield "no type"
    if schema.get("type") == "array" and "items" not in schema:
        yield "an array with no items"
    properties = schema.get("properties", {})
    yield from (f"the key {key!r}" for key in properties if not KEY.fullmatch(key))
    for name in schema.get("required", ()):
        if name not in properties:
            yield f"{name!r} is required but not defined"


def _value_faults(schema):
    if "enum" in schema and not (
        schema.get("type") == "string"
        and all(isinstance(choice, str) and choice for choice in schema["enum"])
    ):
        yield "an enum of something other than strings that are not empty"
    if schema.get("format", "date-time") != "date-time":
        yield f"the format {schema['format']}"
    if "pattern" in schema and not _is_shared(schema["pattern"]):
        yield f"the pattern {schema['pattern']}"


def _is_shared(pattern):
    bare, in_class = "", False
    for token in re.findall(r"\\.|.", pattern, re.DOTALL):
        if (
            len(token) == 2
            and token[1] not in SHARED_ESCAPES
            and not (in_class and token[1] == "-")
        ):
            return False
        in_class = token == "[" or (in_class and token != "]")
        bare += "x" if in_class or len(token) == 2 else token
    return not FOREIGN_SYNTAX.search(bare)
