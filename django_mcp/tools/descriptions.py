"""What a tool says of itself."""

import inspect

from django.conf import settings
from django.utils import translation

from django_mcp.marks import RouteMark, Text
from django_mcp.protocol.codec import JSONObject
from django_mcp.routes.marking import Marking
from django_mcp.routes.route import Route
from django_mcp.schema.records import Documentation


def plain_text(text: Text) -> str:
    """Resolve lazy text in the project's language: the result is cached for every caller."""
    if text is None or isinstance(text, str):
        return inspect.cleandoc(text or "").strip()
    with translation.override(settings.LANGUAGE_CODE):
        return inspect.cleandoc(str(text)).strip()


def describe(route: Route, marking: Marking, documentation: Documentation) -> str:
    mark, own = marking.mark, marking.own
    summary = plain_text(mark.summary) or documentation.summary
    description = plain_text(mark.description) or documentation.description
    if own.summary or own.description:
        shared = documentation.handler_is_reused and own.methods is None
    else:
        is_own = documentation.is_own and not mark.description
        shared = documentation.handler_is_reused or not is_own
    # Text that sibling tools have too, or none at all, would not tell them apart.
    heading = str(route) if shared or not (summary or description) else ""
    warning = "Deprecated." if documentation.deprecated else ""
    return "\n\n".join(dict.fromkeys(filter(None, (heading, summary, description, warning))))


def is_read_only(route: Route, mark: RouteMark) -> bool:
    return route.method == "GET" if mark.read_only is None else mark.read_only


def hints(route: Route, mark: RouteMark) -> JSONObject:
    read_only = is_read_only(route, mark)
    destructive = not read_only and route.method in ("PUT", "PATCH", "DELETE")
    idempotent = read_only or route.method in ("PUT", "DELETE")
    return {
        "readOnlyHint": read_only,
        "destructiveHint": destructive if mark.destructive is None else mark.destructive,
        "idempotentHint": idempotent if mark.idempotent is None else mark.idempotent,
        "openWorldHint": bool(mark.open_world),
    }
