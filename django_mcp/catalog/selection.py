"""Choosing the routes that become tools, and naming them."""

import logging

from django_mcp.catalog import exposure, names
from django_mcp.catalog.survey import Survey
from django_mcp.routes.route import Route
from django_mcp.tools.tool import Tool

logger = logging.getLogger("django_mcp")


def select_tools(survey: Survey) -> tuple[dict[str, Tool], dict[Route, str]]:
    """Return the tools by name, and why each of the other routes is none."""
    tools: dict[str, Tool] = {}
    reasons: dict[Route, str] = {}
    for route, marking in survey.markings.items():
        if reason := exposure.why_no_tool(route, marking, survey.options.expose, survey.describer):
            reasons[route] = reason
    # Named before they are narrowed, so that closing one tool never renames another.
    _name_tools(survey, [route for route in survey.markings if route not in reasons])
    for route, name in survey.tool_names.items():
        tool = Tool(name, route, survey.markings[route], survey.describer, survey.options.arguments)
        if reason := _why_closed(survey, tool):
            reasons[route] = reason
        elif (first := tools.setdefault(name, tool)) is not tool:
            survey.report_clash("tool", name, first.route, route)
            reasons[route] = f"its name {name!r} is taken by {first.route}"
    _excuse_patterns(survey, [route for route in reasons if route not in survey.tool_names])
    return tools, reasons


def _excuse_patterns(survey: Survey, closed: list[Route]) -> None:
    """A pattern for a route that is closed anyway is redundant, but it is no typo."""
    for route in closed:
        # Not a twin: a pattern that matches only that was meant for the original, and misses it.
        if survey.patterns.unmatched and not route.is_suffix_twin:
            survey.why_narrowed(route, *_would_be_name(survey, route))


def _would_be_name(survey: Survey, route: Route) -> list[str]:
    try:
        return [_explicit_name(survey, route) or _derived_name(survey, route)]
    except Exception:
        return []


def _name_tools(survey: Survey, routes: list[Route]) -> None:
    explicit = {route: _explicit_name(survey, route) for route in routes}
    taken = set(filter(None, explicit.values()))
    for route in routes:
        name = explicit[route] or names.unused(_derived_name(survey, route), taken)
        survey.tool_names[route] = name
        taken.add(name)


def _explicit_name(survey: Survey, route: Route) -> str | None:
    if name := names.marked_name(route, survey.markings[route]):
        return name
    operation_id = survey.describer.declarations(route).operation_id
    return operation_id and names.legal(operation_id)


def _derived_name(survey: Survey, route: Route) -> str:
    if survey.options.tool_names == "operation_id":
        try:
            return names.legal(survey.describer.operation_id(route))
        except Exception:
            logger.warning("%s has no operation id.", route, exc_info=True)
    return names.path_name(route)


def _why_closed(survey: Survey, tool: Tool) -> str | None:
    if reason := survey.why_narrowed(tool.route, tool.name):
        return reason
    return "READ_ONLY is set" if survey.options.read_only and not tool.read_only else None
