"""The project's middleware chain and resolver, run for an inner request."""

from contextlib import suppress
from functools import cache
from typing import Any

from django.core.handlers.base import BaseHandler
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.http import HttpResponse, HttpResponseBase
from django.urls import (
    Resolver404,
    ResolverMatch,
    get_script_prefix,
    get_urlconf,
    resolve,
    set_script_prefix,
    set_urlconf,
)
from django.utils import timezone, translation

from django_mcp.dispatch.request import InnerRequest, Interrupted
from django_mcp.dispatch.response import InnerResponse, read_response


class WrongView(Interrupted):
    """The path resolves to another view than the one that was meant."""


class InnerHandler(BaseHandler):
    """Synchronous under ASGI too: an async view cannot run inside ATOMIC_REQUESTS.

    It sends no request_started or request_finished; the outer request's cover the call.
    """

    _view_middleware: list[Any]

    def __init__(self) -> None:
        self.load_middleware()
        self._view_middleware.append(self._run_gate)

    def resolve_request(self, request: Any) -> ResolverMatch:
        match = super().resolve_request(request)
        if not request.plan.accepts(match):
            raise WrongView
        return match

    def _get_response(self, request: Any) -> HttpResponseBase:
        try:
            return super()._get_response(request)  # type: ignore[misc,no-any-return]
        except Interrupted as interruption:
            # Let the middleware unwind, on a response that it will neither cache nor report.
            request.interruption = interruption
            return HttpResponse(status=204, headers={"Cache-Control": "no-store"})

    @staticmethod
    def _run_gate(request: InnerRequest, *view: Any) -> HttpResponseBase | None:
        return request.plan.gate(request) if request.plan.gate else None


_shared_handler = cache(InnerHandler)


@receiver(setting_changed)
def _reload_middleware(**kwargs: Any) -> None:
    _shared_handler.cache_clear()


def dispatch(request: InnerRequest, max_response_bytes: int) -> InnerResponse:
    """Run a request and read its response."""
    state = _ThreadState(request.META["SCRIPT_NAME"].removesuffix("/") + "/")
    try:
        answer = _shared_handler().get_response(request)
        response = read_response(request, answer, max_response_bytes)
        if request.interruption is not None:
            raise request.interruption
        if request.resolver_match is None:
            _check_unresolved(request)
    finally:
        state.restore()
    return response


def _check_unresolved(request: InnerRequest) -> None:
    """Middleware answered first, and a cache among it would hand out any view's response."""
    with suppress(Resolver404):
        if not request.plan.accepts(resolve(request.path_info, getattr(request, "urlconf", None))):
            raise WrongView


class _ThreadState:
    """Sets the script prefix, then leaves the language, time zone and URLs as they were."""

    def __init__(self, inner_prefix: str) -> None:
        self.urlconf, self.prefix = get_urlconf(), get_script_prefix()
        self.language, self.zone = translation.get_language(), timezone.get_current_timezone()
        # Writing these costs several times more than reading them.
        if inner_prefix != self.prefix:
            set_script_prefix(inner_prefix)

    def restore(self) -> None:
        if get_urlconf() != self.urlconf:
            set_urlconf(self.urlconf)
        if get_script_prefix() != self.prefix:
            set_script_prefix(self.prefix)
        if translation.get_language() != self.language:
            translation.activate(self.language) if self.language else translation.deactivate_all()
        if timezone.get_current_timezone() is not self.zone:
            is_default = self.zone is timezone.get_default_timezone()
            timezone.deactivate() if is_default else timezone.activate(self.zone)
