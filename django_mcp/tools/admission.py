"""Running a completer in a view's place, for a caller whom that view would let in."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.core.handlers.base import BaseHandler
from django.http import HttpResponse, HttpResponseBase, QueryDict
from django.views.decorators.csrf import csrf_exempt
from rest_framework.request import Request
from rest_framework.views import APIView

from django_mcp.dispatch.request import InnerRequest, Plan
from django_mcp.routes.route import Route

_CSRF_EXEMPT = csrf_exempt(lambda request: HttpResponse()).__code__
# Wrappers that are known to judge nobody.
_HARMLESS = ("api_view.<locals>", "isolate_view_method.<locals>")
# Under ATOMIC_REQUESTS a refusal rolls back the open transaction, which must be the view's own.
_atomic: Any = BaseHandler().make_view_atomic


@dataclass(slots=True)
class Admission:
    route: Route
    suggest: Callable[[Request], list[str]]
    #: Whether decorators round the view have a say, besides its DRF policy.
    decorators: bool
    throttles: bool
    may_run_view: bool
    #: Kept out of the response, where a cache could store them or supply someone else's.
    values: list[str] | None = None
    _query: str = ""

    def guard(self, plan: Plan) -> Plan:
        # No cache in the middleware has an answer for this URL, so none answers in our place.
        self._query = plan.query
        plan.query = f"{plan.query}&_completion={secrets.token_hex(8)}".removeprefix("&")
        plan.gate = self._gate
        return plan

    def _gate(self, request: InnerRequest) -> HttpResponseBase:
        request.META["QUERY_STRING"] = self._query
        request.GET = QueryDict(self._query)
        tried = self.decorators and (_wraps_view(self.route) or _wraps_handler(self.route))
        response = (self._try_view(request) if tried else None) or _atomic(self._run)(
            request, tried
        )
        response["Cache-Control"] = "no-store"
        return response

    def _try_view(self, request: InnerRequest) -> HttpResponseBase | None:
        """Return the view's refusal, if any. Only a call can ask a decorator."""
        if not self.may_run_view:
            return HttpResponse(status=204)
        match: Any = request.resolver_match
        view = _atomic(match.func)
        response: HttpResponseBase = view(request.duplicate(), *match.args, **match.kwargs)
        # The value being typed is missing or made up, which a handler may well object to.
        reached_handler = hasattr(response, "renderer_context") and not _wraps_handler(self.route)
        if response.status_code < 300 or (reached_handler and response.status_code in (400, 404)):
            return None
        return response

    def _run(self, request: InnerRequest, already_throttled: bool) -> HttpResponseBase:
        view = self.route.make_view(request)
        if already_throttled or not self.throttles:
            view.check_throttles = lambda request: None
        try:
            view.initial(view.request, *view.args, **view.kwargs)
            self.values = self.suggest(view.request)
        except Exception as error:
            refusal: HttpResponseBase = view.finalize_response(
                view.request, view.handle_exception(error)
            )
            return refusal
        return HttpResponse(status=204)


def _wraps_view(route: Route) -> bool:
    """Whether any code stands between the URL pattern and DRF's own dispatch."""
    callback = route.callback
    if getattr(callback, "__code__", None) is not _CSRF_EXEMPT:
        return True
    made_by = getattr(getattr(callback.__wrapped__, "__code__", None), "co_qualname", "")
    is_plain = made_by in ("View.as_view.<locals>.view", "ViewSetMixin.as_view.<locals>.view")
    return not is_plain or route.view_class.dispatch is not APIView.dispatch


def _wraps_handler(route: Route) -> bool:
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
