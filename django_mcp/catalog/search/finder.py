"""The four tools that stand for all the others in a large API."""

from collections.abc import Callable, Container, Iterable, Mapping
from difflib import get_close_matches
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any

from django_mcp.catalog import names, standins
from django_mcp.catalog.access import Access
from django_mcp.catalog.search.areas import describe_areas
from django_mcp.catalog.search.cards import Card, make_cards
from django_mcp.catalog.search.digest import digest
from django_mcp.catalog.search.ranking import Ranking
from django_mcp.catalog.standins import read_arguments
from django_mcp.exceptions import LONGEST_QUOTE, ArgumentError, quoted, suggestion
from django_mcp.protocol import codec
from django_mcp.protocol.codec import JSONObject
from django_mcp.routes.route import Route
from django_mcp.tools.calls.exchange import Exchange, Job
from django_mcp.tools.calls.extensions import BuiltinTool
from django_mcp.tools.results.shaping import error_result, json_result
from django_mcp.tools.tool import Tool

Prepare = Callable[[Exchange, dict[str, Any]], Job]

_DIGESTS_KEPT = 128


class Finder:
    def __init__(self, tools: Mapping[str, Tool], access: Access, others: Container[str]) -> None:
        """``others`` names the tools of our own that are listed beside these."""
        self._tools = tools
        self._access = access
        self._others = others
        # A project's tool keeps its name, and ours gives way.
        self._names = standins.Names(*(names.unused(name, tools) for name in standins.Names()))
        self._digest = lru_cache(_DIGESTS_KEPT)(
            lambda tool, cap, offset: digest(tool.definition, cap, offset)
        )
        ways: dict[str, Prepare] = {
            self._names.search: partial(_later, self._search),
            self._names.describe: partial(_later, self._describe),
            self._names.read: partial(self._call, may_write=False),
            self._names.write: partial(self._call, may_write=True),
        }
        self.builtins = {
            definition["name"]: BuiltinTool(definition, ways[definition["name"]])
            for definition in standins.definitions(self._names, "", writes=self._writes(()))
        }

    def definitions(self, refused: Container[Route]) -> list[JSONObject]:
        """Return the tools as they are shown to a caller whom these routes would refuse."""
        areas = describe_areas(card for card in self._cards if card.tool.route not in refused)
        return standins.definitions(self._names, areas, writes=self._writes(refused))

    @property
    def advice(self) -> str:
        return f"Use {self._names.search} to find a tool's name."

    @cached_property
    def _cards(self) -> list[Card]:
        return make_cards(self._tools.values())

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self._cards)

    def _writes(self, refused: Container[Route]) -> bool:
        return any(not t.read_only and t.route not in refused for t in self._tools.values())

    def _search(self, exchange: Exchange, arguments: dict[str, Any]) -> JSONObject:
        asked = read_arguments(arguments, standins.Search)
        refused = self._access.refused(exchange.caller)
        cards = self._ranking.search(asked.query, asked.limit, refused)
        entries = [card.entry() for card in cards]
        answer: JSONObject = {"tools": entries}
        if not entries:
            answer["_mcp"] = {
                "note": "No tool matches. Try other words for the kind of thing, "
                f"or one of the areas in the description of {self._names.search}."
            }
        cap = exchange.options.max_result_bytes
        while cap is not None and entries and len(codec.encode(answer)) > cap:
            entries.pop()
            answer["_mcp"] = {"note": "Weaker matches are left out, for lack of room."}
        return json_result(codec.encode(answer))

    def _describe(self, exchange: Exchange, arguments: dict[str, Any]) -> JSONObject:
        asked = read_arguments(arguments, standins.Describe)
        tool = self._tools.get(asked.name)
        if tool is not None and tool.route in self._access.refused(exchange.caller):
            return error_result(403, f"You lack the permission to use {tool.name}.")
        if tool is None or tool.fault:
            return self._unknown(exchange, asked.name)
        return json_result(self._digest(tool, exchange.options.max_result_bytes, asked.offset))

    def _call(self, exchange: Exchange, arguments: dict[str, Any], *, may_write: bool) -> Job:
        """Return the real tool's own job, so that a transport treats it as a direct call."""
        try:
            asked = read_arguments(arguments, standins.Call)
        except ArgumentError as error:
            return Job(partial(error_result, 400, str(error)))
        tool = self._tools.get(asked.name)
        if tool is None or tool.fault:
            return Job(partial(self._unknown, exchange, asked.name))
        if not (tool.read_only or may_write):
            problem = f"{tool.name} makes changes, so nothing ran. Use {self._names.write} for it."
            return Job(partial(error_result, 400, problem))
        return tool.prepare(exchange, asked.arguments)

    def _unknown(self, exchange: Exchange, name: str) -> JSONObject:
        if name in self._tools:
            return error_result(500, f"{name} is out of order. The server's log has the cause.")
        if name in self.builtins or name in self._others:
            return error_result(400, f"{name} is in your list of tools. Call it directly.")
        hint = suggest_tool(name, self._tools, self._access.refused(exchange.caller))
        parts = (f"Unknown tool {quoted(name)}.", hint, self.advice)
        return error_result(400, " ".join(filter(None, parts)), exchange.options.max_result_bytes)


def suggest_tool(
    name: str, tools: Mapping[str, Tool], refused: Container[Route], builtins: Iterable[str] = ()
) -> str:
    shown = (other for other, tool in tools.items() if other != name and tool.route not in refused)
    # Only the nearest few are tried: finding a fault generates the tool's schema.
    nearest = get_close_matches(name[:LONGEST_QUOTE], [*shown, *builtins])
    sound = (other for other in nearest if other not in tools or not tools[other].fault)
    return suggestion(name, islice(sound, 1))


def _later(
    answer: Callable[[Exchange, dict[str, Any]], JSONObject],
    exchange: Exchange,
    arguments: dict[str, Any],
) -> Job:
    """Do nothing yet: the endpoint may prepare a call before it knows the caller."""

    def run() -> JSONObject:
        try:
            return answer(exchange, arguments)
        except ArgumentError as error:
            return error_result(400, str(error))

    return Job(run)
