"""The tools that one caller is shown, and the way to each."""

from functools import lru_cache, partial
from typing import Any

import msgspec

from django_mcp.catalog import names
from django_mcp.catalog.access import Access
from django_mcp.catalog.catalog import Catalog
from django_mcp.catalog.search.finder import Finder, suggest_tool
from django_mcp.exceptions import quoted
from django_mcp.protocol import codec, revisions
from django_mcp.protocol.codec import JSONObject
from django_mcp.protocol.errors import INVALID_PARAMS, ProtocolError
from django_mcp.routes.route import Route
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.calls.extensions import extensions

#: Above this, CATALOG = "auto" means search. Some clients take 128 tools from all servers together.
MOST_TOOLS_LISTED = 100
_LISTS_KEPT = 32


class Toolbox:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        tools, mode = catalog.tools, catalog.options.catalog
        self._access = Access((tool.route for tool in tools.values()), catalog.options)
        #: Those that this URLconf serves, by id.
        self.extensions = {
            name: extension
            for name, extension in extensions.items()
            if any(route.view_class is extension.view for route in catalog.routes)
        }
        # A project's tool keeps its name, and ours gives way.
        self._extras = {
            names.unused(tool.definition["name"], tools): tool
            for extension in self.extensions.values()
            for tool in extension.tools
            if tool.read_only or not catalog.options.read_only
        }
        searches = mode == "search" or (mode == "auto" and len(tools) > MOST_TOOLS_LISTED)
        self._finder = Finder(tools, self._access, self._extras) if searches else None
        self._builtins = self._extras | (self._finder.builtins if self._finder else {})
        self._encoded = lru_cache(_LISTS_KEPT)(self._encode)

    def manifest(self) -> list[JSONObject]:
        """Return the definition of every tool that has a view."""
        return [tool.definition for tool in self.catalog.tools.values() if not tool.fault]

    def listing(self, exchange: Exchange) -> JSONObject:
        """Return the result of tools/list, in one page: several clients read no second one."""
        refused = self._access.refused(exchange.caller)
        return {"tools": self._encoded(refused, exchange.message.revision)}

    def prepare(self, exchange: Exchange, name: str, arguments: dict[str, Any]) -> Job:
        tool = self.catalog.tools.get(name)
        if tool is not None and not tool.fault:
            return tool.prepare(exchange, arguments)
        if name in self._builtins:
            return self._builtins[name].prepare(exchange, arguments)
        # Not until it runs: looking for a near name is slow, and the caller may be a stranger.
        return Job(partial(self._refuse_unknown, exchange, name))

    def _encode(self, refused: frozenset[Route], revision: str) -> msgspec.Raw:
        finder = self._finder
        definitions = [
            tool.definition
            for tool in self.catalog.tools.values()
            if (finder is None or tool.mark.pinned) and tool.route not in refused and not tool.fault
        ]
        definitions += finder.definitions(refused) if finder else []
        definitions += [tool.definition | {"name": name} for name, tool in self._extras.items()]
        fitted = [revisions.fit_tool(definition, revision) for definition in definitions]
        return msgspec.Raw(codec.encode(fitted))

    def _refuse_unknown(self, exchange: Exchange, name: str) -> JSONObject:
        refused = self._access.refused(exchange.caller)
        hint = suggest_tool(name, self.catalog.tools, refused, self._builtins)
        parts = (f"Unknown tool {quoted(name)}.", hint, self._finder.advice if self._finder else "")
        raise ProtocolError(INVALID_PARAMS, " ".join(filter(None, parts)))
