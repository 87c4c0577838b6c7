"""``_fields`` and ``_offset``: our own arguments, which choose a part of a GET's answer."""

from dataclasses import dataclass
from typing import Any

from django_mcp.exceptions import ArgumentError
from django_mcp.schema.records import Schema
from django_mcp.tools.coercion import coerce

WINDOW_ARGUMENTS: dict[str, Schema] = {
    "_fields": {
        "type": "array",
        "items": {"type": "string"},
        "description": "Return only these fields (or dotted paths) of each row.",
    },
    "_offset": {"type": "integer", "description": "Set by _mcp.next, to go on with a cut result."},
}


@dataclass(frozen=True, slots=True)
class Window:
    fields: tuple[str, ...] = ()
    offset: int = 0


EVERYTHING = Window()


def read_window(given: dict[str, Any]) -> Window:
    fields = coerce(given.get("_fields"), WINDOW_ARGUMENTS["_fields"]) or []
    offset = coerce(given.get("_offset"), WINDOW_ARGUMENTS["_offset"]) or 0
    if isinstance(fields, str):
        fields = [] if fields == "null" else [name.strip() for name in fields.split(",")]
    if not isinstance(fields, list) or not all(isinstance(name, str) and name for name in fields):
        raise ArgumentError("'_fields' must be a list of field names.")
    if type(offset) is not int or offset < 0:
        raise ArgumentError("'_offset' must be a whole number, 0 or more.")
    return Window(tuple(fields), offset)
