"""``_fields`` and ``_offset``: our own arguments, which choose a part of a GET's answer."""

import sys
from typing import Any

from msgspec import Struct

from django_mcp.exceptions import ArgumentError
from django_mcp.schema.records import Schema
from django_mcp.tools.arguments.coercion import coerce
from django_mcp.tools.fragments import is_pointer

_MOST_FIELDS = 500

WINDOW_ARGUMENTS: dict[str, Schema] = {
    "_fields": {
        "type": "array",
        "items": {"type": "string"},
        "description": "Return only these fields (or dotted paths) of each row.",
    },
    "_offset": {"type": "integer", "description": "Set by _mcp.next, to go on with a cut result."},
}


class Window(Struct, frozen=True):
    fields: tuple[str, ...] = ()
    offset: int = 0

    @property
    def pointer(self) -> str | None:
        """The one value to read, if that is what is asked for."""
        return self.fields[0] if self.fields and is_pointer(self.fields[0]) else None


EVERYTHING = Window()


def read_window(given: dict[str, Any]) -> Window:
    fields, offset = (_read(given, key) for key in WINDOW_ARGUMENTS)
    if isinstance(fields, str):
        fields = [fields] if is_pointer(fields) else [name.strip() for name in fields.split(",")]
    if not isinstance(fields := fields or [], list) or not all(type(f) is str for f in fields):
        raise ArgumentError("'_fields' must be a list of field names.")
    names = tuple(dict.fromkeys(filter(None, fields)))
    if len(names) > _MOST_FIELDS:
        raise ArgumentError(f"'_fields' can hold at most {_MOST_FIELDS} names.")
    if len(names) > 1 and any(map(is_pointer, names)):
        raise ArgumentError("A path that starts with '#' must be alone in '_fields'.")
    if type(offset := offset or 0) is not int or not 0 <= offset <= sys.maxsize:
        raise ArgumentError("'_offset' must be a whole number, 0 or more.")
    return Window(names, offset)


def _read(given: dict[str, Any], key: str) -> Any:
    return None if given.get(key) == "null" else coerce(given.get(key), WINDOW_ARGUMENTS[key])
