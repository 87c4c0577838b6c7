"""The tools that one caller is shown, and the way to each."""

from typing import Any

import msgspec

from django_mcp.catalog.catalog import Catalog
from django_mcp.exceptions import quoted, suggestion
from django_mcp.protocol import codec, revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, ProtocolError
from django_mcp.tools.exchange import Exchange, Job
from django_mcp.tools.extensions import BuiltinTool, extensions


class Toolbox:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._builtins: dict[str, BuiltinTool] = {
            tool.definition["name"]: tool for entry in extensions.values() for tool in entry.tools
        }
        self._encoded: dict[str, msgspec.Raw] = {}

    def manifest(self) -> list[JSONObject]:
        """Return the definition of every tool that has a view."""
        return [tool.definition for tool in self.catalog.tools.values() if not tool.fault]

    def listing(self, exchange: Exchange) -> JSONObject:
        """Return the result of tools/list, in one page: several clients read no second one."""
        revision = exchange.message.revision
        if revision not in self._encoded:
            definitions = self.manifest() + [tool.definition for tool in self._builtins.values()]
            fitted = [revisions.fit_tool(definition, revision) for definition in definitions]
            self._encoded[revision] = msgspec.Raw(codec.encode(fitted))
        return {"tools": self._encoded[revision]}

    def prepare(self, exchange: Exchange, name: str, arguments: dict[str, Any]) -> Job:
        tool = self.catalog.tools.get(name)
        if tool is not None and not tool.fault:
            return tool.prepare(exchange, arguments)
        if name in self._builtins:
            return self._builtins[name].prepare(exchange, arguments)
        hint = suggestion(name, self.catalog.tools.keys() - {name})
        raise ProtocolError(INVALID_PARAMS, f"Unknown tool {quoted(name)}. {hint}".strip())
