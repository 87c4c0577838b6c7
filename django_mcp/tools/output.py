"""``outputSchema``, and keeping the promise that it makes."""

from functools import cached_property

from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.schema.portable import lenient
from django_mcp.schema.records import Schema
from django_mcp.tools.validation import Validator


class Output:
    def __init__(self, schema: Schema) -> None:
        published = lenient(schema)
        if published.get("type") != "object":
            published = {"type": "object", "properties": {"result": published}}
        self.schema: Schema = {"properties": {}, **published}

    @cached_property
    def _validators(self) -> dict[str, Validator]:
        return {name: Validator(member) for name, member in self.schema["properties"].items()}

    def conform(self, result: JSONObject) -> JSONObject:
        """Make sure that no client fails a call that succeeded, and lose nothing by it."""
        if result.get("isError"):
            return result
        data = codec.plain(result.get("structuredContent", {}))
        misfits = {
            name: data.pop(name)
            for name, validator in self._validators.items()
            if name in data and not validator.accepts(data[name])
        }
        if misfits:
            data["_mcp"] = {**data.get("_mcp", {}), "off_schema": misfits}
        elif "structuredContent" in result:
            return result
        return result | {"structuredContent": data}
