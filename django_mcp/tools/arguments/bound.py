"""A call's arguments, sorted into the parts of a request."""

from typing import Any

from msgspec import UNSET, Struct

from django_mcp.tools.arguments.coercion import Strangers
from django_mcp.tools.arguments.layout import Group
from django_mcp.tools.arguments.window import EVERYTHING, Window


class Bound(Struct):
    path: dict[str, str] = {}
    query: list[tuple[str, str]] = []
    headers: dict[str, str] = {}
    body: Any = UNSET
    window: Window = EVERYTHING
    #: The query's values, before they became text.
    filters: dict[str, Any] = {}
    #: Body keys that the schema lacks. The caller's own serializer may still take them.
    strangers: Strangers = {}
    #: The group whose arguments became the body's fields, unless the body was given whole.
    home: Group | None = None
