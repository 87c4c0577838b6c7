"""Everything that one URLconf offers under one server's options. Building it makes no schema."""

from django.conf import settings
from django.urls import URLResolver
from django.utils import translation

from django_mcp.catalog.exposure import HIDDEN_BY_HOOK
from django_mcp.catalog.readables import find_readables
from django_mcp.catalog.selection import select_tools
from django_mcp.catalog.survey import Survey
from django_mcp.conf import Options
from django_mcp.routes.marking import Marking
from django_mcp.routes.route import Route
from django_mcp.routes.walker import find_routes
from django_mcp.tools.readables.resources import Resource

__all__ = ["HIDDEN_BY_HOOK", "Catalog"]


class Catalog:
    def __init__(self, resolver: URLResolver, options: Options) -> None:
        self.options = options
        # Translated URL patterns must not give tools the first caller's language.
        with translation.override(settings.LANGUAGE_CODE):
            self.routes = find_routes(resolver, options.api_version)
            self._survey = survey = Survey(self.routes, options)
            #: The tools by name, and why each of the other routes is none.
            self.tools, self.reasons = select_tools(survey)
            self.resources, self.prompts = find_readables(survey)
        #: Mistakes that cost a tool, a resource or a prompt, for the system checks to report.
        self.problems = survey.problems
        self.patterns = survey.patterns

    def marking(self, route: Route) -> Marking:
        return self._survey.markings[route]

    def find_resource(self, uri: str) -> tuple[Resource, dict[str, str]] | None:
        fixed = self.resources.get(uri)
        if fixed is not None and not fixed.template.variables:
            return fixed, {}
        for resource in self.resources.values():
            if (variables := resource.template.match(uri)) is not None:
                return resource, variables
        return None
