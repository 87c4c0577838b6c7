"""What a view's own code shows of its inputs, where nothing declares them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from django_mcp.routes.functions import QUERY, Function, definitions, read
from django_mcp.routes.route import Route

_ROW_FINDERS = ("get_object", "aget_object")


@lru_cache(maxsize=256)
def reached(route: Route, skipping: tuple[str, ...] = ()) -> list[Function]:
    """Return the handler, and the methods and helpers that it calls, directly or not."""
    functions = list(read(route.function))
    unvisited: dict[str, Iterator[Function]] = {name: iter(()) for name in skipping}
    for function in functions:  # It grows on the way.
        functions += [helper for helper in function.helpers if helper not in functions]
        for name in function.own_calls:
            if name not in unvisited:
                unvisited[name] = iter(definitions(route.view_class, name))
            # Each mention reaches the next definition: an overridden one only by way of super().
            if (method := next(unvisited[name], None)) is not None:
                functions.append(method)
    return functions


def listing_code(route: Route) -> list[Function]:
    """Return the code in which a route may filter or page rows, or otherwise read its query."""
    # In a handler for both GET and POST, the listing is the GET's.
    if route.method != "GET" and route.shares_handler:
        return []
    # Finding one row runs the list's filters too, though nobody means it to be filtered.
    return reached(route, _ROW_FINDERS)


def uses(functions: Iterable[Function], *names: str) -> bool:
    """Whether any function has an attribute or a global of any of these names."""
    return any(not function.names.isdisjoint(names) for function in functions)


def mentions(function: Any, *names: str) -> bool:
    return uses(read(function), *names)


def reads_body(route: Route) -> bool:
    return any(function.reads_body for function in reached(route))


def reads_only_forms(route: Route) -> bool:
    """Whether the view looks in ``request.POST`` alone, where JSON does not arrive."""
    if not uses(reached(route), "POST"):
        return False
    outlines = " ".join(function.outline for function in reached(route))
    return set(re.findall(r"request\.(data|body|POST)\b", outlines)) == {"POST"}


def query_keys(functions: Iterable[Function]) -> Iterator[tuple[str, bool]]:
    """Yield each query parameter that is read by name, and whether as a list."""
    for function in functions:
        if function.is_projects and uses([function], "query_params", "GET"):
            aliases = re.findall(rf" {QUERY} =(\w+)", function.outline)
            query = f"(?:{'|'.join([QUERY, *aliases])})"
            ways = rf" {query}(?:\.get(list)? '(\S+)'| '(\S+)' \[\])| '(\S+)' {query} in\b"
            for as_list, *names in re.findall(ways, function.outline):
                yield "".join(names), bool(as_list)


def special_values(route: Route, group: str) -> list[str]:
    """Return the words that a path value is compared with, as in ``if pk == "me"``."""
    outlines = " ".join(function.outline for function in reached(route) if function.is_projects)
    return sorted(set(re.findall(rf" (?:{group}|'{group}' \S+) '(\S+)' ==", outlines)))
