"""What tools are called."""

import re
from collections.abc import Container
from hashlib import sha256

from django_mcp.routes.marking import Marking
from django_mcp.routes.route import Route

LONGEST_NAME = 64

_ILLEGAL = re.compile(r"[^A-Za-z0-9_-]")


def marked_name(route: Route, marking: Marking) -> str | None:
    """Return the name that ``name`` and ``prefix`` give, if either is set."""
    mark = marking.mark
    if mark.name is None and mark.prefix is None:
        return None
    stem = mark.name or route.action
    if mark.name is None and route.shares_handler and not route.is_function_view:
        stem = f"{stem}_{route.method.lower()}"
    return prefixed(mark.prefix, stem)


def prefixed(prefix: str | None, stem: str) -> str:
    return legal(f"{prefix}_{stem}" if prefix else stem)


def path_name(route: Route) -> str:
    path = route.path.strip("/").replace("{", ":").replace("}", "")
    return legal(f"{route.method.lower()}_{path.replace('-', '_')}")


def legal(name: str) -> str:
    """Replace what clients refuse, and shorten with a hash that depends on the name alone."""
    name = _ILLEGAL.sub("_", name)
    if len(name) <= LONGEST_NAME:
        return name
    # The start tells the method and the area, the end what is done there.
    return f"{name[:28]}_{name[-26:]}_{sha256(name.encode()).hexdigest()[:8]}"


def unused(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = legal(f"{name}_{number}")
    return candidate
