"""Undoing what clients do to values: numbers, lists and objects often arrive as JSON text."""

from decimal import Decimal
from functools import cached_property
from typing import Any

from django_mcp.protocol import codec
from django_mcp.schema.records import Schema
from django_mcp.schema.simplify import is_upload, type_name, types_of, variants
from django_mcp.tools.arguments.uploads import read_upload

#: The keys that objects held and their schemas lack, in the order met.
Strangers = dict["Shape", dict[str, None]]

_NEVER_A_WORD = {"date", "date-time", "time", "duration", "decimal", "uuid", "email", "uri"}


class Shape:
    """A simple schema, read once so that mending a long list stays cheap."""

    def __init__(self, schema: Schema, trail: tuple[str, ...] = ()) -> None:
        self.schema = schema
        #: The names of the fields that lead here. Lists add nothing to it.
        self.trail = trail
        self.is_upload = is_upload(schema)
        self.types = types_of(schema)
        self._objects = [v for v in variants(schema) if v.get("type") == "object"]

    def fits(self, value: Any) -> bool:
        kind, types = type_name(value), self.types
        return not types or kind in types or (kind == "integer" and "number" in types)

    def mend(self, value: Any, strangers: Strangers | None = None) -> Any:
        """Return the value that the client meant. What cannot be mended is left for the judge."""
        if type(value) is str and (self.is_upload or value == "null" or not self._takes(value)):
            value = self._from_text(value)
        elif type(value) is float and value.is_integer() and not self.fits(value):
            return int(value) if "integer" in self.types else value
        if type(value) is list and self.items is not None:
            if self.items._settled.issuperset(map(type, value)) and "null" not in value:
                return value
            return [self.items.mend(item, strangers) for item in value]
        if type(value) is dict:
            return read_upload(value) if self.is_upload else self._mend_members(value, strangers)
        return value

    @cached_property
    def items(self) -> "Shape | None":
        found = [variant["items"] for variant in variants(self.schema) if "items" in variant]
        return Shape(_agreed(found), self.trail) if found else None

    @cached_property
    def members(self) -> dict[str, "Shape"]:
        found: dict[str, list[Schema]] = {}
        for variant in self._objects:
            for name, member in variant.get("properties", {}).items():
                found.setdefault(name, []).append(member)
        return {name: Shape(_agreed(found[name]), (*self.trail, name)) for name in found}

    @cached_property
    def takes_null_as_text(self) -> bool:
        """Whether the word "null" could be a value in its own right."""
        return not self.types or any(
            variant["type"] == "string"
            and variant.get("format") not in _NEVER_A_WORD
            and "null" in variant.get("enum", ["null"])
            for variant in variants(self.schema)
        )

    def _takes(self, text: str) -> bool:
        return self._words is None or text in self._words

    @cached_property
    def _words(self) -> set[str] | None:
        """The only texts that are values as they stand, or None if any may be."""
        if self.types <= {"string", "null"} and self.fits(""):
            return None
        arms = [variant for variant in variants(self.schema) if variant.get("type") == "string"]
        return {w for a in arms for w in a["enum"]} if all("enum" in a for a in arms) else None

    @cached_property
    def _others(self) -> "Shape | None":
        """The shape of a member that is not listed, if the object is meant to have such."""
        found = [
            variant.get("additionalProperties", {})
            for variant in self._objects
            if "additionalProperties" in variant or "properties" not in variant
        ]
        return Shape(_agreed(found), self.trail) if found or not self._objects else None

    @cached_property
    def _settled(self) -> set[type]:
        """The types of the values that need no mending, but for the word "null"."""
        settled = {int, bool, type(None)}
        if "integer" not in self.types or self.fits(0.5):
            settled.add(float)
        if self._words is None and not self.is_upload:
            settled.add(str)
        return settled if self.types else {*settled, list, dict}

    def _mend_members(self, value: dict[str, Any], strangers: Strangers | None) -> dict[str, Any]:
        if not self.members and self._others is not None and not self._others.types:
            return value
        mended = dict(value)
        members, others = self.members, self._others
        for name, member in value.items():
            if (shape := members.get(name, others)) is None:
                if strangers is not None:
                    strangers.setdefault(self, {})[name] = None
            elif type(member) not in shape._settled or member == "null":
                mended[name] = shape.mend(member, strangers)
        return mended

    def _from_text(self, text: str) -> Any:
        if text == "null":
            is_word = self.takes_null_as_text and not self.is_upload
            return None if "null" in self.types and not is_word else text
        try:
            value = codec.decode(text.lower() if text in ("True", "False") else text)
            # A float would round away the last digits of a long decimal.
            if type(value) is float and Decimal(repr(value)) != Decimal(text):
                value = Decimal(text)
        except (ValueError, ArithmeticError):
            return text
        if self.is_upload:
            return value if type(value) is dict else text
        if type(value) is float:
            value = self.mend(value)
        return value if self.fits(value) else text


#: Mends JSON text that holds an object, a list or null, and nothing within it.
CONTAINER = Shape({"anyOf": [{"type": "object"}, {"type": "array"}, {"type": "null"}]})


def coerce(value: Any, schema: Schema) -> Any:
    """Mend one value. For a schema that is used often, keep its Shape instead."""
    return Shape(schema).mend(value)


def _agreed(schemas: list[Schema]) -> Schema:
    """Combine what the arms of a union say of one value. If they disagree, it may be anything."""
    # JSON Schema also writes "anything" as true.
    schemas = [schema if isinstance(schema, dict) else {} for schema in schemas]
    kinds = {(frozenset(types_of(schema)), is_upload(schema)) for schema in schemas}
    if len(kinds) != 1 or not types_of(schemas[0]):
        return {}
    if len(schemas) == 1:
        return schemas[0]
    return {"anyOf": [variant for schema in schemas for variant in variants(schema)]}
