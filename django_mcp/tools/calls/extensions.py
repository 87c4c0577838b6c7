"""How an optional app adds to every server, without the core importing it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from django_mcp.dispatch.response import InnerResponse
from django_mcp.protocol.codec import JSONObject
from django_mcp.tools.calls.exchange import Exchange, Job


class BuiltinTool(Struct, frozen=True):
    """A tool of our own, with no view behind it."""

    definition: JSONObject
    prepare: Callable[[Exchange, dict[str, Any]], Job]

    @property
    def read_only(self) -> bool:
        return bool(self.definition["annotations"]["readOnlyHint"])


class Extension(Struct, frozen=True, kw_only=True):
    #: Its key under ``capabilities.extensions``.
    id: str
    #: The view that answers for it. A URLconf without that view is served none of the rest.
    view: type
    #: Served in the modern era only.
    methods: Mapping[str, Callable[[Exchange], Job]]
    tools: Sequence[BuiltinTool]
    #: Returns the tool result for a kind of response that is its own, and None for any other.
    result_of: Callable[[Exchange, InnerResponse], JSONObject | None]


#: By id. An app adds its own in ``AppConfig.ready``.
extensions: dict[str, Extension] = {}
