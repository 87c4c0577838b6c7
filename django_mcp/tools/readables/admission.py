"""Asking a view whether it would let a caller in: for a completer, and for a listener."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.handlers.base import BaseHandler
from django.http import HttpResponse, HttpResponseBase, QueryDict
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from django_mcp.dispatch.request import InnerRequest, Plan
from django_mcp.routes.route import Route
from django_mcp.routes.wrappers import handler_is_wrapped, view_is_wrapped

# Under ATOMIC_REQUESTS a refusal rolls back the open transaction, which must be the view's own.
_atomic: Any = BaseHandler().make_view_atomic


def spare_throttles(route: Route, plan: Plan) -> None:
    """Have a GET run as usual but uncounted, if its view can be reached without a decorator."""
    if not view_is_wrapped(route):
        plan.gate = partial(_dispatch_unthrottled, route)


def _dispatch_unthrottled(route: Route, request: InnerRequest) -> HttpResponseBase | None:
    view = route.make_view(request, throttles=False)
    view.get = getattr(view, route.action)
    dispatch = _atomic(partial(view.dispatch, request))
    try:
        response: HttpResponseBase = dispatch(*view.args, **view.kwargs)
    except Exception:
        # Middleware may have an answer to it, and sees only what Django's own call raises.
        return None
    return response


class Admission(Struct):
    """Runs a completer in the view's place, behind the view's own policy."""

    route: Route
    suggest: Callable[[Request], list[str]]
    #: Whether decorators round the view have a say, besides its DRF policy.
    decorators: bool
    throttles: bool
    may_run_view: bool
    #: Kept out of the response, where a cache could store them or supply someone else's.
    values: list[str] | None = None

    def guard(self, plan: Plan) -> Plan:
        plan.gate = partial(self._gate, plan.query)
        # No cache in the middleware has an answer for this URL, so none answers in our place.
        plan.query = f"{plan.query}&_completion={secrets.token_hex(8)}".removeprefix("&")
        return plan

    def _gate(self, query: str, request: InnerRequest) -> HttpResponseBase:
        request.META["QUERY_STRING"], request.GET = query, QueryDict(query)
        response = self._admit(request)
        response["Cache-Control"] = "no-store"
        return response

    def _admit(self, request: InnerRequest) -> HttpResponseBase:
        throttles = self.throttles
        if self.decorators and _may_have_a_guard(self.route):
            # Only a real call can ask a decorator.
            if not self.may_run_view:
                return HttpResponse(status=204)
            if refusal := self._refusal_of_view(request):
                return refusal
            throttles = False  # They have just counted it.
        response: HttpResponseBase = _atomic(self._complete)(request, throttles)
        return response

    def _refusal_of_view(self, request: InnerRequest) -> HttpResponseBase | None:
        match: Any = request.resolver_match
        view = _atomic(match.func)
        response: HttpResponseBase = view(request.duplicate(), *match.args, **match.kwargs)
        # The value being typed is missing or made up, which a handler may well object to.
        from_handler = hasattr(response, "renderer_context") and not handler_is_wrapped(self.route)
        if response.status_code < 300 or (from_handler and response.status_code in (400, 404)):
            return None
        return response

    def _complete(self, request: InnerRequest, throttles: bool) -> HttpResponseBase:
        view = self.route.make_view(request, throttles=throttles)
        try:
            view.initial(view.request, *view.args, **view.kwargs)
            self.values = self.suggest(view.request)
        except Exception as error:
            refusal: HttpResponseBase = view.finalize_response(
                view.request, view.handle_exception(error)
            )
            return refusal
        return HttpResponse(status=204)


def _may_have_a_guard(route: Route) -> bool:
    own_dispatch = route.view_class.dispatch is not APIView.dispatch
    return own_dispatch or view_is_wrapped(route) or handler_is_wrapped(route)
