"""Everything that one URLconf offers under one server's options. Building it makes no schema."""

import logging
from collections.abc import Iterable
from functools import partial

from django.conf import settings
from django.urls import URLResolver
from django.utils import translation

from django_mcp.catalog import exposure, names
from django_mcp.conf import Options
from django_mcp.exceptions import ConfigurationError
from django_mcp.marks import PromptMark, ResourceMark
from django_mcp.routes.marking import Marking, Placed, marking_of, marks_of, places_of
from django_mcp.routes.route import Route
from django_mcp.routes.walker import find_routes
from django_mcp.schema.describer import Describer
from django_mcp.tools.prompts import Prompt
from django_mcp.tools.resources import Resource, groups_by_variable
from django_mcp.tools.tool import Tool
from django_mcp.uri_templates import URITemplate

logger = logging.getLogger("django_mcp")

HIDDEN_BY_HOOK = "a preprocessing hook of drf-spectacular removes it"


class Catalog:
    def __init__(self, resolver: URLResolver, options: Options) -> None:
        self.options = options
        self.tools: dict[str, Tool] = {}
        self.resources: dict[str, Resource] = {}
        self.prompts: dict[str, Prompt] = {}
        #: Why each of the other routes is no tool.
        self.reasons: dict[Route, str] = {}
        #: Mistakes that cost a tool, a resource or a prompt, for the system checks to report.
        self.problems: list[ConfigurationError] = []
        self.patterns = exposure.Patterns(options)
        self._markings: dict[Route, Marking] = {}
        # Translated URL patterns must not give tools the first caller's language.
        with translation.override(settings.LANGUAGE_CODE):
            self.routes = find_routes(resolver, options.api_version)
            self._describer = Describer(self.routes)
            self._build()

    def marking(self, route: Route) -> Marking:
        return self._markings.get(route) or Marking()

    def find_resource(self, uri: str) -> tuple[Resource, dict[str, str]] | None:
        fixed = self.resources.get(uri)
        if fixed is not None and not fixed.template.variables:
            return fixed, {}
        for resource in self.resources.values():
            if (variables := resource.template.match(uri)) is not None:
                return resource, variables
        return None

    def _build(self) -> None:
        chosen: dict[Route, str | None] = {}
        readable: dict[int, tuple[ResourceMark | PromptMark, list[Route]]] = {}
        for route in self.routes:
            if reason := exposure.why_unreachable(route):
                self.reasons[route] = reason
                continue
            places = places_of(route)
            marking = self._markings[route] = marking_of(route, places)
            others = _other_marks(route, places)
            for mark in others:
                readable.setdefault(id(mark), (mark, []))[1].append(route)
            reason = exposure.why_not_chosen(route, marking, bool(others), self.options.expose)
            if reason := reason or exposure.why_unfit(route) or self._choose(route, chosen):
                self.reasons[route] = reason
        self._add_tools(chosen)
        for mark, routes in readable.values():
            self._add_readable(mark, routes)
        # A pattern for a route that is closed anyway is redundant, but it is no typo.
        for route in self.reasons:
            if self.patterns.unmatched and route in self._markings:
                name = names.marked_name(route, self.marking(route)) or names.path_name(route)
                self._why_narrowed(route, name)

    def _choose(self, route: Route, chosen: dict[Route, str | None]) -> str | None:
        """Enter a route with its explicit name, unless drf-spectacular has a word against it."""
        if route in self._describer.hidden:
            return HIDDEN_BY_HOOK
        try:
            excluded, operation_id = self._describer.declarations(route)
        except Exception as error:
            logger.warning("%s has no tool: it cannot be inspected.", route, exc_info=True)
            return f"inspecting {route.view_name} raised {error!r}"
        if excluded:
            return "extend_schema(exclude=True)"
        explicit = names.marked_name(route, self.marking(route))
        chosen[route] = explicit or (operation_id and names.legal(operation_id))
        return None

    def _add_tools(self, chosen: dict[Route, str | None]) -> None:
        taken = {name for name in chosen.values() if name}
        for route, explicit in chosen.items():
            # Named before narrowing, so that closing one tool never renames another.
            name = explicit or names.unused(self._derived_name(route), taken)
            taken.add(name)
            tool = Tool(name, route, self.marking(route), self._describer, self.options.arguments)
            reason = self._why_narrowed(route, name)
            if reason is None and self.options.read_only and not tool.read_only:
                reason = "READ_ONLY is set"
            if reason is None and name in self.tools:
                reason = self._clash("tool", name, self.tools[name].route, route)
            if reason is None:
                self.tools[name] = tool
            else:
                self.reasons[route] = reason

    def _derived_name(self, route: Route) -> str:
        if self.options.tool_names == "operation_id":
            try:
                return names.legal(self._describer.operation_id(route))
            except Exception:
                logger.warning("%s has no operation id.", route, exc_info=True)
        return names.path_name(route)

    def _add_readable(self, mark: ResourceMark | PromptMark, routes: list[Route]) -> None:
        routes = [route for route in routes if exposure.why_unfit(route) is None]
        if isinstance(mark, ResourceMark):
            variables = set(URITemplate(mark.uri).required)
            fillable = [route for route in routes if _fills_path(route, variables)]
            if routes and not fillable:
                message = f"The resource {mark.uri} cannot fill the path of {routes[0]}."
                hint = "Give it a variable for each path parameter."
                self.problems.append(ConfigurationError(message, hint=hint, check_id="E005"))
            routes = fillable
        if not routes:
            return
        # On a viewset, a template goes to retrieve and a fixed URI to list.
        route = max(routes, key=lambda route: len(route.parameters))
        prefix = self.marking(route).mark.prefix
        entry: Resource | Prompt
        if isinstance(mark, ResourceMark):
            name = names.prefixed(prefix, mark.name) if mark.name else names.path_name(route)[4:]
            entry, key = Resource(name or mark.uri, route, mark, self._describer), mark.uri
        else:
            key = names.prefixed(prefix, mark.name)
            entry = Prompt(key, route, mark, self._describer)
        if self._why_narrowed(route, entry.name):
            return
        if self.options.read_only and self.marking(route).mark.read_only is False:
            return
        if isinstance(entry, Resource):
            first: Resource | Prompt = self.resources.setdefault(key, entry)
        else:
            first = self.prompts.setdefault(key, entry)
        if first is not entry:
            self._clash(type(entry).__name__.lower(), key, first.route, route)

    def _why_narrowed(self, route: Route, name: str) -> str | None:
        return self.patterns.why_narrowed(route, name, partial(self._tags, route))

    def _tags(self, route: Route) -> Iterable[str]:
        tags = self.marking(route).mark.tags
        return self._describer.documentation(route).tags if tags is None else tags

    def _clash(self, kind: str, name: str, first: Route, second: Route) -> str:
        message = f"{first} and {second} are both the {kind} {name!r}."
        hint = (
            "Rename one, limit its describe_route with methods= or actions=, or EXCLUDE its path."
        )
        self.problems.append(ConfigurationError(message, hint=hint, check_id="E004"))
        return f"its name {name!r} is taken by {first}"


def _other_marks(route: Route, places: list[Placed]) -> list[ResourceMark | PromptMark]:
    if not places or route.method != "GET":
        return []
    # A mark on a viewset as a whole is not about its custom actions.
    standard = route.action in ("get", "list", "retrieve")
    marks: list[tuple[ResourceMark | PromptMark, bool]]
    marks = [*marks_of(ResourceMark, places), *marks_of(PromptMark, places)]
    return [mark for mark, on_handler in marks if on_handler or standard]


def _fills_path(route: Route, variables: set[str]) -> bool:
    filled = {group for name, group in groups_by_variable(route).items() if name in variables}
    return all(
        group in filled or not route.template.parameters[group] for group in route.parameters
    )
