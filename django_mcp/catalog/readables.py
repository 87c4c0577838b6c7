"""Choosing the routes that serve resources and prompts."""

from django_mcp.catalog import exposure, names
from django_mcp.catalog.survey import Survey
from django_mcp.exceptions import ConfigurationError
from django_mcp.marks import PromptMark, ResourceMark
from django_mcp.routes.route import Route
from django_mcp.tools.readables.prompts import Prompt
from django_mcp.tools.readables.resources import Resource, groups_by_variable
from django_mcp.uri_templates import URITemplate


def find_readables(survey: Survey) -> tuple[dict[str, Resource], dict[str, Prompt]]:
    """Return the resources by URI, and the prompts by name."""
    resources: dict[str, Resource] = {}
    prompts: dict[str, Prompt] = {}
    for mark, routes in _routes_by_mark(survey):
        if isinstance(mark, ResourceMark):
            resource = _resource(survey, mark, routes)
            if resource and _is_open(survey, resource):
                first = resources.setdefault(mark.uri, resource).route
                if resources[mark.uri] is not resource:
                    survey.report_clash("resource", mark.uri, first, resource.route)
        elif _is_open(survey, prompt := _prompt(survey, mark, routes)):
            first = prompts.setdefault(prompt.name, prompt).route
            if prompts[prompt.name] is not prompt:
                survey.report_clash("prompt", prompt.name, first, prompt.route)
    return resources, prompts


def _routes_by_mark(survey: Survey) -> list[tuple[ResourceMark | PromptMark, list[Route]]]:
    # By identity: equal marks in two places are a clash to report.
    found: dict[int, tuple[ResourceMark | PromptMark, list[Route]]] = {}
    for route, marking in survey.markings.items():
        for mark in marking.readables:
            if not (exposure.why_never(route) or exposure.why_unfit(route)):
                found.setdefault(id(mark), (mark, []))[1].append(route)
    return list(found.values())


def _resource(survey: Survey, mark: ResourceMark, routes: list[Route]) -> Resource | None:
    variables = set(URITemplate(mark.uri).required)
    fillable = [route for route in routes if _fills_path(route, variables)]
    if not fillable:
        message = f"The resource {mark.uri} cannot fill the path of {routes[0]}."
        hint = "Give it a variable for each path parameter."
        survey.problems.append(ConfigurationError(message, hint=hint, check_id="E005"))
        return None
    route = _most_specific(fillable)
    if mark.name:
        name = names.prefixed(survey.markings[route].mark.prefix, mark.name)
    else:
        name = names.path_name(route).removeprefix("get_") or mark.uri
    return Resource(name, route, mark, survey.describer)


def _prompt(survey: Survey, mark: PromptMark, routes: list[Route]) -> Prompt:
    route = _most_specific(routes)
    name = names.prefixed(survey.markings[route].mark.prefix, mark.name)
    return Prompt(name, route, mark, survey.describer)


def _most_specific(routes: list[Route]) -> Route:
    # On a viewset, a template goes to retrieve and a fixed URI to list.
    return max(routes, key=lambda route: len(route.parameters))


def _fills_path(route: Route, variables: set[str]) -> bool:
    filled = {group for name, group in groups_by_variable(route).items() if name in variables}
    return all(
        group in filled or not route.template.parameters[group] for group in route.parameters
    )


def _is_open(survey: Survey, entry: Resource | Prompt) -> bool:
    route = entry.route
    # Excluding a tool by name closes its route, and not just one way in.
    if survey.why_narrowed(route, entry.name, survey.tool_names.get(route, entry.name)):
        return False
    return not (survey.options.read_only and survey.markings[route].mark.read_only is False)
