"""What the choice of tools and the choice of resources and prompts both work from."""

from collections.abc import Iterable
from functools import cache

from django_mcp.catalog.patterns import Patterns
from django_mcp.conf import Options
from django_mcp.exceptions import ConfigurationError
from django_mcp.routes.marking import marking_of
from django_mcp.routes.route import Route
from django_mcp.schema.describer import Describer


class Survey:
    def __init__(self, routes: list[Route], options: Options) -> None:
        self.options = options
        self.markings = {route: marking_of(route) for route in routes}
        self.describer = Describer(routes)
        self.patterns = Patterns(options)
        #: The name of each route's tool, whether or not the settings then close it.
        self.tool_names: dict[Route, str] = {}
        self.problems: list[ConfigurationError] = []

    def why_narrowed(self, route: Route, *names: str) -> str | None:
        """Say why INCLUDE or EXCLUDE closes a route that goes by these names."""
        if not self.patterns:
            return None
        try:
            return self.patterns.why_narrowed(route, names, cache(lambda: self._tags(route)))
        except Exception as error:
            # It may have the very tag that is excluded.
            return f"reading the tags of {route.view_name} raised {error!r}"

    def report_clash(self, kind: str, name: str, first: Route, second: Route) -> None:
        message = f"{first} and {second} are both the {kind} {name!r}."
        hint = (
            "Rename one, limit its describe_route with methods= or actions=, or EXCLUDE its path."
        )
        self.problems.append(ConfigurationError(message, hint=hint, check_id="E004"))

    def _tags(self, route: Route) -> Iterable[str]:
        tags = self.markings[route].mark.tags
        return self.describer.documentation(route).tags if tags is None else tags
