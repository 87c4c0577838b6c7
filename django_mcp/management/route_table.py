"""The table of ``mcp_manifest --routes``."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import wrap

from django.core.management.color import Style

from django_mcp.catalog.catalog import Catalog
from django_mcp.protocol import codec
from django_mcp.routes.route import Route

#: A longer path pushes its own row out, and not every other.
WIDEST_PATH = 52
LONGEST_RUN = 20
SHOWN_OF_RUN = 3
_INDENT = " " * len("DELETE  99,999  ")


class RouteTable:
    def __init__(self, catalog: Catalog, match: str, style: Style) -> None:
        self._catalog, self._style = catalog, style
        by_route = {tool.route: tool for tool in catalog.tools.values()}
        self._routes = [
            route
            for route in catalog.routes
            for name in [by_route[route].name if route in by_route else ""]
            if match.casefold() in f"{route} {name} {route.view_name}".casefold()
        ]
        #: The tools of the routes that are listed.
        self.tools = {route: by_route[route] for route in self._routes if route in by_route}
        self._readables: dict[Route, list[str]] = {}
        for uri, resource in catalog.resources.items():
            self._readables.setdefault(resource.route, []).append(f"resource {uri}")
        for name, prompt in catalog.prompts.items():
            self._readables.setdefault(prompt.route, []).append(f"prompt {name}")

    def lines(self, width: int | None, *, verbose: bool) -> Iterator[str]:
        """With no ``width``, each route has just one line, for grep."""
        routes = [route for route in self._routes if verbose or not route.is_suffix_twin]
        if not routes:
            yield "No DRF route was found."
            return
        sizes = {
            route: len(codec.encode(tool.definition))
            for route, tool in self.tools.items()
            if not tool.fault
        }
        column = min(max(len(route.path) for route in routes), WIDEST_PATH, (width or 999) * 2 // 5)
        yield self._style.MIGRATE_HEADING(
            f"{'Method':6}  {'Bytes':>6}  {'Path':{column}}  Tool, or (why there is none)"
        )
        for _, alike in groupby(routes, self._describe):
            run = list(alike)
            # On a terminal, hundreds of routes with one reason would bury the tools.
            folds = width is not None and not verbose and len(run) > LONGEST_RUN
            for route in run[:SHOWN_OF_RUN] if folds else run:
                yield from self._row(route, sizes.get(route), column, width, verbose=verbose)
            if folds:
                rest, last = len(run) - SHOWN_OF_RUN, run[-1].path
                yield f"{_INDENT}… and {rest:,} more for that reason, as far as {last}"
        yield ""
        yield from self._summary(sizes, len(self._routes) - len(routes))

    def _row(
        self, route: Route, size: int | None, column: int, width: int | None, *, verbose: bool
    ) -> Iterator[str]:
        start = f"{route.method:6}  {f'{size:,}' if size else '-':>6}  {route.path:{column}}  "
        end = self._describe(route)
        if verbose:
            end += f"  {route.view_name}"
        paint = self._style.SUCCESS if size else self._style.ERROR if route in self.tools else str
        if width is None or len(start) + len(end) <= width:
            yield start + paint(end)
        else:
            yield start.rstrip()
            indent = f"{_INDENT}  "
            yield from map(paint, wrap(end, width, initial_indent=indent, subsequent_indent=indent))

    def _describe(self, route: Route) -> str:
        return ", ".join([self._verdict(route), *self._readables.get(route, ())])

    def _verdict(self, route: Route) -> str:
        tool = self.tools.get(route)
        if tool is None:
            return f"({self._catalog.reasons[route]})"
        return f"({tool.fault})" if tool.fault else tool.name

    def _summary(self, sizes: dict[Route, int], twins: int) -> Iterator[str]:
        writes = sum(not self.tools[route].read_only for route in sizes)
        counts = {
            "Routes": len(self._routes) - twins,
            "Tools": len(sizes),
            "Tools that write": writes,
            "Bytes of definitions": sum(sizes.values()),
        }
        yield " ".join(f"{label}: {count:,}." for label, count in counts.items())
        if twins:
            yield f"Format-suffix twins, which are never tools: {twins:,}. -v 2 lists every route."
