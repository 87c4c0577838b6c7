"""A call's arguments, sorted into the parts of a request."""

from dataclasses import dataclass, field
from typing import Any

from msgspec import UNSET

from django_mcp.tools.coercion import Strangers
from django_mcp.tools.layout import Group
from django_mcp.tools.window import EVERYTHING, Window


@dataclass(slots=True)
class Bound:
    path: dict[str, str] = field(default_factory=dict)
    query: list[tuple[str, str]] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    body: Any = UNSET
    window: Window = EVERYTHING
    #: The query's values, before they became text.
    filters: dict[str, Any] = field(default_factory=dict)
    #: Body keys that the schema lacks. The caller's own serializer may still take them.
    strangers: Strangers = field(default_factory=dict)
    #: The group whose arguments became the body's fields, unless the body was given whole.
    home: Group | None = None
