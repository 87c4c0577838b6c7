"""``outputSchema``, and keeping the promise that it makes."""

from contextlib import suppress
from functools import cached_property, reduce
from operator import or_
from types import GenericAlias, NoneType
from typing import Any

from msgspec import Raw, ValidationError
from msgspec.json import Decoder

from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.schema.portable import lenient
from django_mcp.schema.records import Schema
from django_mcp.tools.arguments.validation import Validator
from django_mcp.tools.fragments import is_object, members_of, record
from django_mcp.tools.results.reports import KEY, OWN_KEY

# With the hook, a number too large for a float is still a number.
_decode = Decoder(float_hook=float).decode
_SCALARS = {"string": str, "integer": int, "number": float, "boolean": bool, "null": NoneType}


class Output:
    def __init__(self, schema: Schema) -> None:
        published = lenient(schema)
        if published.get("type") != "object":
            published = {"type": "object", "properties": {"result": published}}
        # Nothing is promised of a view's own member with the name of our report.
        properties = {k: v for k, v in published.get("properties", {}).items() if k != KEY}
        self.schema: Schema = published | {"properties": properties}

    @cached_property
    def _shapes(self) -> dict[str, "_Shape"]:
        return {name: _Shape(member) for name, member in self.schema["properties"].items()}

    def conform(self, result: JSONObject) -> JSONObject:
        """Make sure that no client fails a call that succeeded, and lose nothing by it."""
        if result.get("isError"):
            return result
        if "structuredContent" not in result:
            # Some clients show a model the structured content in place of the text.
            texts = [block["text"] for block in result["content"] if block["type"] == "text"]
            data = {KEY: {"off_schema": {"text": "\n".join(texts)}}} if texts else {}
            return result | {"structuredContent": data}
        members = members_of(codec.encode(result["structuredContent"]))
        misfits = {
            name: members.pop(name)
            for name, shape in self._shapes.items()
            if name in members and not shape.accepts(members[name])
        }
        if not misfits:
            return result
        report: JSONObject = {}
        if (earlier := members.pop(KEY, None)) is not None:
            report |= members_of(earlier) if is_object(earlier) else {OWN_KEY: earlier}
        return result | {"structuredContent": {**members, KEY: report | {"off_schema": misfits}}}


class _Shape:
    """jsonschema takes longer than the view, so it sees only what a typed decoder has refused."""

    def __init__(self, schema: Schema) -> None:
        self._validator = Validator(schema)
        self._decoder = None
        # msgspec takes no union of two kinds of object or of array.
        with suppress(TypeError):
            self._decoder = Decoder(_type_of(schema))

    def accepts(self, value: Raw) -> bool:
        if self._decoder is not None:
            with suppress(ValidationError):
                self._decoder.decode(value)
                return True
        return self._validator.accepts(_decode(value))


def _type_of(schema: Schema) -> Any:
    """Translate a lenient schema, which has no keywords but these."""
    match schema:
        case {"anyOf": arms}:
            return reduce(or_, map(_type_of, arms))
        case {"type": "array"}:
            return GenericAlias(list, _type_of(schema.get("items", {})))
        case {"type": "object"} | {"properties": _}:
            members = schema.get("properties", {})
            return record({name: _type_of(member) for name, member in members.items()})
        case {"type": kind}:
            return _SCALARS[kind]
    return Any
