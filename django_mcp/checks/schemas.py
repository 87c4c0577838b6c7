"""Checks that generate each tool's schema, which can take a while."""

from collections.abc import Iterable, Iterator

from django.core import checks

from django_mcp.checks.wording import some_of
from django_mcp.schema.records import Operation
from django_mcp.tools.tool import Tool
from django_mcp.transports.http.headers import broken_declarations


def check(tools: Iterable[Tool]) -> Iterator[checks.CheckMessage]:
    doubts: dict[str, list[str]] = {}
    for tool in tools:
        if tool.fault:
            yield checks.Warning(
                f"There is no tool for {tool.route}: {tool.fault}.",
                hint=None if tool.route.taken_by() else "The django_mcp logger has the traceback.",
                id="django_mcp.W010",
            )
            continue
        for problem in broken_declarations(tool.definition["inputSchema"]):
            yield checks.Warning(
                f"Clients will drop {tool.name} for its x-mcp-header: {problem}.",
                hint="Give each its own header name, on a string, an integer or a boolean.",
                id="django_mcp.W014",
            )
        for warning in _warnings_of(tool.operation):
            doubts.setdefault(warning, []).append(tool.name)
    for warning, names in doubts.items():
        yield checks.Warning(
            f"The schema of {some_of(names)} may be wrong: {warning}",
            hint="Mend it with drf-spectacular's decorators, or declare the inputs with "
            "describe_route(query=..., body=...).",
            id="django_mcp.W011",
        )


def _warnings_of(operation: Operation) -> Iterator[str]:
    # drf-spectacular wants a serializer of every view, and a tool needs one only for its body.
    lacks_body = operation.body is not None and not operation.body.declared
    for warning in operation.warnings:
        if not warning.startswith("unable to guess serializer"):
            yield warning
        elif lacks_body:
            yield "the view has no serializer, so nothing says what its body holds."
