"""``outputSchema``, and keeping the promise that it makes."""

from functools import cached_property

from msgspec.json import Decoder

from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.schema.portable import lenient
from django_mcp.schema.records import Schema
from django_mcp.tools.fragments import is_object, members_of
from django_mcp.tools.reports import KEY, OWN_KEY
from django_mcp.tools.validation import Validator

# With the hook, a number too large for a float is still a number.
_decode = Decoder(float_hook=float).decode


class Output:
    def __init__(self, schema: Schema) -> None:
        published = lenient(schema)
        if published.get("type") != "object":
            published = {"type": "object", "properties": {"result": published}}
        # Nothing is promised of a view's own member with the name of our report.
        properties = {k: v for k, v in published.get("properties", {}).items() if k != KEY}
        self.schema: Schema = published | {"properties": properties}

    @cached_property
    def _validators(self) -> dict[str, Validator]:
        return {name: Validator(member) for name, member in self.schema["properties"].items()}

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
            for name, validator in self._validators.items()
            if name in members and not validator.accepts(_decode(members[name]))
        }
        if not misfits:
            return result
        report: JSONObject = {}
        if (earlier := members.pop(KEY, None)) is not None:
            report |= members_of(earlier) if is_object(earlier) else {OWN_KEY: earlier}
        return result | {"structuredContent": {**members, KEY: report | {"off_schema": misfits}}}
