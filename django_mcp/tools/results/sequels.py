"""The calls that lead on from a result: to the rest of it, and to the next page."""

import re
from typing import Any

from msgspec import Struct

from django_mcp.exceptions import quoted
from django_mcp.protocol.codec import JSONObject
from django_mcp.schema.records import Operation, Parameter
from django_mcp.schema.simplify import types_of
from django_mcp.tools.arguments.coercion import coerce
from django_mcp.tools.arguments.layout import Layout
from django_mcp.tools.arguments.window import WINDOW_ARGUMENTS, Window
from django_mcp.tools.results.counting import Guess
from django_mcp.tools.results.spellings import Query

# The names of parameters that say where a page starts, as opposed to how long it is.
_POSITION = re.compile(
    r"(?!.*(size|limit|per.?page))(p|.*(page|offset|cursor|after|start|marker|skip).*)",
    re.IGNORECASE,
)
_ASK_FOR_LESS = "This tool cannot give the rest: ask for less at a time."


class Sequel(Struct, frozen=True):
    #: The arguments that ask for this same answer, if it can be asked for in parts.
    again: JSONObject | None = None
    next_page: JSONObject | None = None
    #: Whatever else the model must be told.
    remarks: tuple[str, ...] = ()
    #: What to do about a part that no call can give.
    instead: str = ""


NO_SEQUEL = Sequel()


class Asked(Struct):
    """The call that a result answers."""

    arguments: JSONObject
    window: Window
    layout: Layout
    operation: Operation
    writes: bool

    def sequel(self, next_query: Query | None, *remarks: str) -> Sequel:
        if self.writes:
            return Sequel(remarks=("The request succeeded: do not repeat it.", *remarks))
        layout = self.layout
        resumable = layout.takes_window and layout.root.members.keys().isdisjoint(WINDOW_ARGUMENTS)
        arguments = self.arguments
        if resumable:
            arguments = {k: v for k, v in arguments.items() if k not in WINDOW_ARGUMENTS}
            if self.window.fields:
                arguments["_fields"] = list(self.window.fields)
        next_page = None
        if next_query is not None:
            next_page = self._turn(arguments, next_query)
            if next_page is None:
                lacking = f" it lacks {quoted(', '.join(next_query))}" if next_query else ""
                reason = lacking or " it is at another path"
                remarks = (*remarks, f"This tool cannot ask for the next page:{reason}.")
            elif isinstance(next_query, Guess):
                remarks = (*remarks, "If the next page fails or repeats, this was the last.")
        return Sequel(arguments if resumable else None, next_page, remarks, _ASK_FOR_LESS)

    def _turn(self, arguments: JSONObject, query: Query) -> JSONObject | None:
        """Set the query parameters that the tool takes. Nothing else can change."""
        declared = {p.name: p for p in self.operation.parameters if p.location == "query"}
        turned = dict(arguments)
        for name, texts in query.items():
            address = self.layout.address_of("query", name)
            if address is not None:
                turned = _with(turned, address, _as_argument(texts, declared[name]))
            elif self.layout.root.rest == "query" and name not in WINDOW_ARGUMENTS:
                turned[name] = texts[0] if len(texts) == 1 else texts
            elif _POSITION.fullmatch(name):
                # Without it, the call would give this page again.
                return None
        return None if turned == arguments else turned


def _with(group: Any, address: tuple[str, ...], value: Any) -> JSONObject:
    # A client may have sent a group of arguments as null, or as JSON text.
    group = coerce(group, {"type": "object"})
    members = group if isinstance(group, dict) else {}
    key, rest = address[0], address[1:]
    return members | {key: _with(members.get(key), rest, value) if rest else value}


def _as_argument(texts: list[str], parameter: Parameter) -> Any:
    if "array" not in types_of(parameter.schema):
        return coerce(texts[-1], parameter.schema)
    if parameter.separator:
        texts = texts[-1].split(parameter.separator)
    return coerce(texts, parameter.schema)
