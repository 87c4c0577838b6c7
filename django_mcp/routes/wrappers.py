"""Whether a project's own code is wrapped round a view, where it could turn a caller away."""

from typing import Any

from django.http import HttpResponse
from django.views.decorators.csrf import csrf_exempt

from django_mcp.routes.route import Route

# functools.wraps copies a function's name, but not its code.
_CSRF_EXEMPT = csrf_exempt(lambda request: HttpResponse()).__code__
_PLAIN_VIEWS = ("View.as_view.<locals>.view", "ViewSetMixin.as_view.<locals>.view")
# What @api_view and @extend_schema_view put round a handler.
_HARMLESS = ("api_view.<locals>", "isolate_view_method.<locals>")


def view_is_wrapped(route: Route) -> bool:
    """Whether there is more between the URL pattern and ``dispatch`` than DRF puts there."""
    callback = route.callback
    return (
        getattr(callback, "__code__", None) is not _CSRF_EXEMPT
        or _code_name(callback.__wrapped__) not in _PLAIN_VIEWS
    )


def handler_is_wrapped(route: Route) -> bool:
    handler = route.handler
    while _code_name(handler).startswith(_HARMLESS):
        handler = getattr(handler, "__wrapped__", None) or handler.__closure__[0].cell_contents
    # A wrapper either names what it wraps or, if it has no functools.wraps, closes over it.
    enclosed = (cell.cell_contents for cell in getattr(handler, "__closure__", None) or ())
    return (
        not _code_name(handler)
        or hasattr(handler, "__wrapped__")
        or any(callable(value) and not isinstance(value, type) for value in enclosed)
    )


def _code_name(function: Any) -> str:
    return getattr(getattr(function, "__code__", None), "co_qualname", "")
